/*
 * @test
 * @summary The boot image's code goes on to C2 once it is hot, and a short run compiles nothing.
 * @key no-compare
 * @library /lib
 * @run main/othervm ImageCodeClimbs
 */
import java.util.HashMap;
import java.util.Map;

public class ImageCodeClimbs {
    public static class LookUp {
        public static void main(String[] args) {
            Map<String, String> map = new HashMap<>(Map.of("key", "value"));
            for (int i = Integer.parseInt(args[0]); i > 0; i--) map.get("key");
        }
    }

    static String compilations(int lookUps) throws Exception {
        return ChildVm.run("-Xshare:on", "-Xbatch", "-XX:+PrintCompilation", "ImageCodeClimbs$LookUp", "" + lookUps)
                .requireSuccess()
                .output();
    }

    public static void main(String[] args) throws Exception {
        String few = compilations(1_000);
        // The charset of a rare locale may retire some of the image's code, which is no compilation.
        ChildVm.check(few.lines().allMatch(line -> line.matches(" *\\d+ +0 .*made not entrant")), "a short run compiled:\n" + few);
        String many = compilations(30_000);
        ChildVm.check(many.matches("(?s).* 0 +2 +java.util.HashMap::getNode .*made not entrant.*"), "not from the image:\n" + many);
        ChildVm.check(many.matches("(?s).* 4 +java.util.HashMap::getNode .*"), "never at tier 4:\n" + many);
    }
}
