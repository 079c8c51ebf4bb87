import java.io.BufferedWriter;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** Runs javap several times in one JVM. A line of the file is an output path, then arguments. */
public class JavapBatch {
    static PrintWriter compressed(String path) throws IOException {
        GZIPOutputStream stream = new GZIPOutputStream(new FileOutputStream(path), 1 << 16) {
            {
                def.setLevel(Deflater.BEST_SPEED);
            }
        };
        return new PrintWriter(new BufferedWriter(new OutputStreamWriter(stream, "UTF-8")));
    }

    public static void main(String[] args) throws Exception {
        ToolProvider javap = ToolProvider.findFirst("javap").orElseThrow();
        PrintWriter errors = new PrintWriter(System.err, true);
        for (String line : Files.readAllLines(Path.of(args[0]))) {
            String[] parts = line.split("\t", 2);
            try (PrintWriter out = compressed(parts[0])) {
                if (javap.run(out, errors, parts[1].split("\t")) != 0) {
                    System.exit(1);
                }
            }
        }
    }
}
