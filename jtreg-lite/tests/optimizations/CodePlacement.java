/*
 * @test
 * @summary A value is computed only on the path that uses it, and a cold block comes after the hot path's return.
 * @key no-compare
 */
import java.util.ArrayList;
import java.util.List;

public class CodePlacement {
    static class Subject {
        static int sink;

        static int partlyDead(int x, int y, boolean flag) {
            int t = x * y;
            if (flag) {
                t = x + y;
                sink++;
            }
            return t;
        }

        static int sharedByRarePaths(int x, int y) {
            if (x % 128 == 0) sink += x * y + y;
            if (x % 128 == 1) sink ^= x * y + y;
            return x;
        }

        static int coldFirst(int x, int y, boolean rare) {
            if (rare) sink = sink * y;
            if (x < 0) sink++;
            return x + y;
        }

        public static void main(String[] args) {
            for (int i = 0; i < 20_000; i++) {
                partlyDead(i, 5, i % 10 != 0);
                sharedByRarePaths(i, 3);
                coldFirst(i % 2 - 1, 3, i % 200 == 0);
            }
        }
    }

    static String assemblyOf(String method, String... flags) throws Exception {
        List<String> command = new ArrayList<>(List.of(System.getProperty("test.vm").split(" ")[0], "-Xbatch", "-XX:-TieredCompilation"));
        command.addAll(List.of(flags));
        command.addAll(List.of("-XX:CompileCommand=quiet", "-XX:CompileCommand=compileonly,CodePlacement$Subject::" + method));
        command.addAll(List.of("-XX:+PrintAssembly", "-cp", System.getProperty("java.class.path"), Subject.class.getName()));
        return new String(new ProcessBuilder(command).redirectErrorStream(true).start().getInputStream().readAllBytes());
    }

    static void expectOrder(String assembly, String first, String second) {
        int position = assembly.indexOf(first);
        if (position < 0 || assembly.indexOf(second) < position) {
            throw new AssertionError("expected '" + first + "' before '" + second + "' in\n" + assembly);
        }
    }

    public static void main(String[] args) throws Exception {
        expectOrder(assemblyOf("partlyDead"), ": j", ": imul");
        expectOrder(assemblyOf("partlyDead", "-XX:DisablePass=sinking"), ": imul", ": j");
        expectOrder(assemblyOf("sharedByRarePaths"), ": ret", ": imul");
        expectOrder(assemblyOf("coldFirst"), ": ret", ": imul");
        expectOrder(assemblyOf("coldFirst", "-XX:DisablePass=layout"), ": imul", ": ret");
    }
}
