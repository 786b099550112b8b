/*
 * @test
 * @summary javac compiles a module to the same bytes as on the reference.
 * @run main/othervm Javac
 */
import java.nio.file.*;
import java.util.*;
import java.util.stream.Stream;

public class Javac {
    static List<Path> filesIn(Path folder, String suffix) throws Exception {
        try (Stream<Path> files = Files.walk(folder)) { return files.filter(file -> file.toString().endsWith(suffix)).sorted().toList(); }
    }

    public static void main(String[] args) throws Exception {
        List<String> command = new ArrayList<>(List.of("-g", "-parameters", "-Xlint:all", "-encoding", "UTF-8", "-d", "classes"));
        for (Path source : filesIn(Path.of(System.getProperty("test.src"), "calculator"), ".java")) command.add(source.toString());
        System.out.println("status " + com.sun.tools.javac.Main.compile(command.toArray(String[]::new)));
        for (Path file : filesIn(Path.of("classes"), ".class")) System.out.println(file + " " + Arrays.hashCode(Files.readAllBytes(file)));
    }
}
