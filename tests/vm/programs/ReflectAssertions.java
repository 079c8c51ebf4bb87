// test: core -ea -da:... -ea:a... -disableassertions:a.b... -ea:a.b.On -ea:Twice -da:Twice -enableassertions:On -da:c... -ea:c.d... -esa -disablesystemassertions -ea:java.util.zip...
import static kit.Kit.*;

import java.util.List;
import kit.Forge;

/** The assertion options, as the VM applies them and as a loader takes them over. */
public class ReflectAssertions {
    static final List<String> NAMES = List.of("On", "Off", "Twice", "a.X", "a.b.X", "a.b.On", "a.b.c.X", "ab.X", "c.X", "c.d.e.X", "z.X");

    static void report(Forge forge) throws Throwable {
        for (String name : NAMES) {
            forge.cls(name.replace('.', '/'), Forge.OBJECT);
            show(name, forge.loadClass(name).desiredAssertionStatus());
        }
    }

    public static void main(String[] args) throws Throwable {
        report(new Forge());
        Forge configured = new Forge();
        configured.setClassAssertionStatus("z.X", false);
        report(configured);
        show("system", String.class.desiredAssertionStatus(), java.util.zip.CRC32.class.desiredAssertionStatus(),
                int.class.desiredAssertionStatus());
    }
}
