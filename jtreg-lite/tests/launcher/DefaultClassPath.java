/*
 * @test
 * @summary With neither -cp nor CLASSPATH, java.class.path is the current folder.
 * @requires vm.flagless
 */
import java.io.File;

public class DefaultClassPath {
    static class Show {
        public static void main(String[] args) {
            System.out.println("[" + System.getProperty("java.class.path") + "]");
        }
    }

    public static void main(String[] args) throws Exception {
        ProcessBuilder builder = new ProcessBuilder(System.getProperty("test.vm").split(" ")[0], Show.class.getName());
        builder.directory(new File(System.getProperty("test.classes"))).environment().remove("CLASSPATH");
        System.exit(builder.inheritIO().start().waitFor());
    }
}
