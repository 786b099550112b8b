/*
 * @test
 * @summary A file of directives steers each compiler's choice of methods and of inlining, and a bad one stops the VM.
 * @key no-compare
 * @requires vm.flagless
 * @library /lib
 * @run main/othervm CompilerDirectives
 */
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

public class CompilerDirectives {
    static class Work {
        static int leaf(int x) { return x * 3; }
        static int first(int x) { return leaf(x) + 1; }
        static int second(int x) { return leaf(x) + 2; }

        public static void main(String[] args) {
            for (int i = 0; i < 20_000; i++) second(first(i));
        }
    }

    static final String PRINT_COMPILATION = "-XX:+PrintCompilation";
    static final String NEVER_INLINE_LEAF = "-XX:CompileCommand=dontinline,*Work::leaf";

    static ChildVm.Result run(String directives, String... flags) throws Exception {
        Files.writeString(Path.of("directives.json"), directives);
        List<String> words = new ArrayList<>(List.of("-Xbatch", "-XX:+UnlockDiagnosticVMOptions", "-XX:CompilerDirectivesFile=directives.json",
                "-XX:CompileCommand=quiet", "-XX:CompileCommand=compileonly,*Work::*", "-XX:CompileCommand=exclude,*Work::main"));
        words.addAll(List.of(flags));
        words.add(Work.class.getName());
        return ChildVm.run(words.toArray(String[]::new));
    }

    static void expect(boolean wanted, String pattern, ChildVm.Result result) {
        boolean found = Pattern.compile(pattern, Pattern.MULTILINE).matcher(result.requireSuccess().output()).find();
        ChildVm.check(found == wanted, (wanted ? "no `" : "an unwanted `") + pattern + "` in:\n" + result.output());
    }

    static String compiled(String method, String tiers) { return " [" + tiers + "] +\\S+Work::" + method + " \\(\\d+ bytes\\)$"; }

    static void exclusion() throws Exception {
        ChildVm.Result result = run("""
                [{ match: ["*Work.absent", "*Work.first"], c2: { Exclude: true } },
                 { "match": "*Work::second",  // Comments, bare keys and a comma at the end are allowed.
                   Exclude: true, },]
                """, PRINT_COMPILATION).require("2 compiler directives added");
        expect(true, compiled("first", "1-3"), result);
        expect(false, compiled("first", "4"), result);
        expect(false, compiled("second", "1-4"), result);
    }

    static void firstEnabledMatchCounts() throws Exception {
        ChildVm.Result result = run("""
                [{ match: "*Work.first", c2: { Exclude: false } },
                 { match: "*Work.second", c2: { Enable: false, Exclude: false } },
                 { match: "*Work.*", c2: { Exclude: true } }]
                """, PRINT_COMPILATION);
        expect(true, compiled("first", "4"), result);
        expect(false, compiled("second", "4"), result);
    }

    static void inlining(String compiler) throws Exception {
        String directive = "{ match: \"*Work.first\", PrintInlining: true, inline: \"%s*Work.leaf\" }";
        String call = "Work::leaf \\(4 bytes\\) .*";
        ChildVm.Result forbidden = run(directive.formatted("-"), compiler);
        expect(true, call + "disallowed", forbidden);
        expect(false, call + "  inline", forbidden);  // The log is for `first` alone.
        ChildVm.Result forced = run(directive.formatted("+"), compiler, NEVER_INLINE_LEAF);
        expect(true, call + "force inline", forced);
        expect(false, call + "disallowed", forced);
    }

    static void badFiles() throws Exception {
        for (String bad : List.of("[]", "{ Exclude: true }", "{ match: \"A.b\", Colour: true }", "{ match: \"A.b\", Exclude: 1 }",
                "{ match: \"A.b\", inline: \"A.c\" }", "[{ match: \"A.b\" }")) {
            ChildVm.check(run(bad).exitCode() == 1, bad + " was accepted");
        }
        run("{\n  match: \"A.b\",\n  Colour: true\n}").require("line 3");
    }

    public static void main(String[] args) throws Exception {
        exclusion();
        firstEnabledMatchCounts();
        inlining("-XX:TieredStopAtLevel=1");
        inlining("-XX:-TieredCompilation");
        badFiles();
    }
}
