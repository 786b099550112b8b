/*
 * @test
 * @summary -XX:+LogCompilation writes well-formed XML, with a method's code, its traps and their counts.
 * @library /lib
 * @key no-compare
 */
import java.nio.file.Files;
import java.nio.file.Path;
import javax.xml.parsers.DocumentBuilderFactory;

public class CompilationLog {
    static class Subject {
        static int rarely(int x) { return x == -1 ? 10 : x == -2 ? 20 : x; }

        public static void main(String[] args) {
            for (int surprise = -1; surprise >= -2; surprise--) {
                for (int i = 0; i < 40_000; i++) rarely(i);
                rarely(surprise);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        ChildVm.run("-Xbatch", "-XX:+UnlockDiagnosticVMOptions", "-XX:+LogCompilation", "-XX:LogFile=hotspot.log",
                "-XX:CompileCommand=dontinline,*::rarely", Subject.class.getName()).requireSuccess();
        Path log = Path.of("hotspot.log");
        DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(log.toFile());
        String text = Files.readString(log), method = "method='CompilationLog\\$Subject rarely \\(I\\)I'";
        for (String element : new String[] {"<nmethod .*level='4'.*" + method, "<uncommon_trap .*reason='unstable_if'",
                "<jvms .*" + method + ".* unstable_if_traps='1'", "<make_not_entrant "}) {
            ChildVm.check(text.lines().anyMatch(line -> line.matches(element + ".*")), "no " + element + " in:\n" + text);
        }
    }
}
