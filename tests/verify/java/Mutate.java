import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/**
 * Mutate FOLDER FIRST COUNT JAR...: writes single-change mutants of the jars' classes, one for each
 * seed. Half start from a class as it is, and half from one made old: of version 50, of a version
 * before that, or with subroutines.
 */
public class Mutate {
    private enum Age { AS_IS, V50, OLD, SUBROUTINES }

    private static final Age[] AGES = {Age.AS_IS, Age.V50, Age.AS_IS, Age.OLD, Age.AS_IS,
        Age.SUBROUTINES, Age.AS_IS, Age.OLD, Age.AS_IS, Age.SUBROUTINES};
    private static final int SMALLEST = 800, LARGEST = 16_000;

    private static byte[] original(List<List<byte[]>> jars, Age age, Random random) {
        while (true) {
            List<byte[]> jar = jars.get(random.nextInt(jars.size()));
            Mutant base = new Mutant(jar.get(random.nextInt(jar.size())), random);
            if (!base.hasCode() || age != Age.AS_IS && !base.suitsOldVersions()) {
                continue;
            }
            if (age == Age.V50 || age == Age.OLD) {
                base.setVersion(age == Age.V50 ? 50 : random.nextInt(4) == 0 ? 45 : 49);
            }
            return age == Age.SUBROUTINES ? Outliner.outline(base.bytes, random) : base.bytes;
        }
    }

    private static void write(Path folder, int seed, List<List<byte[]>> jars) throws IOException {
        Random random = new Random(seed * 0x9e3779b97f4a7c15L);
        Age age = AGES[seed % AGES.length];
        Mutant.Change[] changes = Mutant.Change.values();
        Mutant.Change change;
        do {
            change = changes[random.nextInt(changes.length)];
        } while (age.compareTo(Age.OLD) >= 0
            && (change == Mutant.Change.STACK_MAP || change == Mutant.Change.MAPPED_TYPE));
        while (true) {
            byte[] original = original(jars, age, random);
            Mutant mutant = new Mutant(original, random);
            for (int tries = 0; tries < 30; tries++) {
                mutant.apply(change);
                if (!Arrays.equals(mutant.bytes, original)) {
                    Files.write(
                        folder.resolve(seed + "-" + age + "-" + change + ".class"), mutant.bytes);
                    return;
                }
            }
        }
    }

    public static void main(String[] args) throws IOException {
        List<List<byte[]>> jars = new ArrayList<>();
        for (String jar : Arrays.asList(args).subList(3, args.length)) {
            jars.add(Library.read(Path.of(jar))
                         .values()
                         .stream()
                         .filter(bytes -> bytes.length >= SMALLEST && bytes.length <= LARGEST)
                         .toList());
        }
        int first = Integer.parseInt(args[1]), count = Integer.parseInt(args[2]);
        for (int seed = first; seed < first + count; seed++) {
            write(Path.of(args[0]), seed, jars);
        }
    }
}
