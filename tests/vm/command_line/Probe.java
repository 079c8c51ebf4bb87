// Shows the effect of options. Each argument names one thing to show.
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.List;

public class Probe {
    static int depth() {
        try {
            return 1 + depth();
        } catch (StackOverflowError e) {
            return 0;
        }
    }

    static int traceLength(int calls) {
        return calls > 0 ? traceLength(calls - 1) : new Throwable().getStackTrace().length;
    }

    static Object answer(String question, String about) throws Exception {
        return switch (question) {
            case "property" -> System.getProperty(about);
            case "echo" -> about;
            case "asserts" -> Class.forName(about).desiredAssertionStatus();
            case "loader" -> Class.forName(about).getClassLoader();
            case "module" -> ModuleLayer.boot().findModule(about).isPresent();
            case "exported" -> Object.class.getModule().isExported(about, Probe.class.getModule());
            case "open" -> Object.class.getModule().isOpen(about, Probe.class.getModule());
            case "reads" -> java.sql.Date.class.getModule().canRead(Probe.class.getModule());
            case "arguments" -> ManagementFactory.getRuntimeMXBean().getInputArguments();
            case "processors" -> Runtime.getRuntime().availableProcessors();
            case "max" -> Runtime.getRuntime().maxMemory();
            case "total" -> Runtime.getRuntime().totalMemory();
            case "depth" -> depth();
            case "trace" -> traceLength(50);
            case "direct" -> ByteBuffer.allocateDirect(Integer.parseInt(about)).capacity();
            case "null" -> ((List<?>) null).size();
            case "gc" -> { System.gc(); yield "asked"; }
            case "exit" -> { System.exit(Integer.parseInt(about)); yield null; }
            default -> throw new IllegalArgumentException(question);
        };
    }

    public static void main(String[] args) throws Exception {
        for (String argument : args) {
            String[] parts = (argument + ":").split(":", 2);
            try {
                System.out.println(answer(parts[0], parts[1].replaceFirst(":$", "")));
            } catch (OutOfMemoryError | NullPointerException | ClassNotFoundException e) {
                System.out.println(e);
            }
        }
    }
}
