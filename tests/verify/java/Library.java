import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The class files of a jar or folder, by their paths within it. */
class Library {
    static SortedMap<String, byte[]> read(Path place) throws IOException {
        if (Files.isDirectory(place)) {
            return readFolder(place);
        }
        try (FileSystem jar = FileSystems.newFileSystem(place)) {
            return readFolder(jar.getPath("/"));
        }
    }

    private static SortedMap<String, byte[]> readFolder(Path root) throws IOException {
        SortedMap<String, byte[]> classes = new TreeMap<>();
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(f -> f.toString().endsWith(".class")).toList()) {
                classes.put(root.relativize(file).toString(), Files.readAllBytes(file));
            }
        }
        return classes;
    }
}
