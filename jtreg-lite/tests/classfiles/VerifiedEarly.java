/*
 * @test
 * @summary A class that was verified in the background still fails at linking if another class is not as it assumed.
 * @key no-compare
 * @library /lib
 * @run main/othervm VerifiedEarly
 */
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;

public class VerifiedEarly {
    static final String PROGRAM = """
            public class Program {
                public static void main(String[] args) throws Exception {
                    Class<?> user = Class.forName("User", false, Program.class.getClassLoader());
                    Thread.sleep(100);
                    System.out.println("defined");
                    try {
                        user.getMethods();
                        System.out.println("linked");
                    } catch (LinkageError error) {
                        System.out.println(error);
                    }
                }
            }
            class Shape {}
            class Circle extends Shape {}
            interface Round {}
            class Ball implements Round {}
            class User {
                static final String LARGE_ENOUGH = "%s";
                static Shape shape() { return new Circle(); }
                static Round round() { return new Ball(); }
            }""".formatted("x".repeat(4000));

    public static void main(String[] args) throws Exception {
        compile("Program.java", PROGRAM);
        run().require("linked");
        // An interface's implementer is not loaded.
        Files.delete(Path.of("early/Ball.class"));
        run().require("linked");
        compile("Circle.java", "class Circle {}");
        run().require("java.lang.VerifyError").require("'Circle' is not assignable to 'Shape'");
        Files.delete(Path.of("early/Circle.class"));
        run().require("java.lang.NoClassDefFoundError: Circle");
    }

    static ChildVm.Result run() throws Exception {
        return ChildVm.resultOf(ChildVm.command(ChildVm.LAUNCHER, "-cp", "early", "Program").start()).require("defined");
    }

    static void compile(String name, String source) throws Exception {
        String file = Files.writeString(Path.of(name), source).toString();
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        ChildVm.check(javac.run(System.out, System.err, "-d", "early", file) == 0, "javac failed");
    }
}
