/*
 * @test
 * @summary A flag's value is checked against its range and against other flags, and can be printed.
 * @key no-compare
 * @requires vm.flagless
 * @library /lib
 * @run main/othervm FlagValues
 */
import java.util.regex.Pattern;

public class FlagValues {
    static void expect(int exitCode, String pattern, String options) throws Exception {
        ChildVm.Result result = ChildVm.run((options + " -version").split(" "));
        ChildVm.check(result.exitCode() == exitCode && Pattern.compile(pattern).matcher(result.output()).find(),
                options + " should say `" + pattern + "`, but gave " + result);
    }

    static void ranges() throws Exception {
        expect(1, "outside the allowed range", "-XX:MinHeapFreeRatio=101");
        expect(1, "outside the allowed range", "-XX:TargetSurvivorRatio=101");
        expect(1, "must be power of 2", "-XX:ObjectAlignmentInBytes=24");
        expect(1, "Improperly specified VM option 'MaxInlineSize=many'", "-XX:MaxInlineSize=many");
        expect(1, "Improperly specified VM option 'NewRatio=2x'", "-XX:NewRatio=2x");
        expect(1, "off\\|summary\\|detail", "-XX:NativeMemoryTracking=on");
        expect(1, "Bad min heap free percentage size", "-Xminfhalf");
        expect(0, "version", "-XX:TargetSurvivorRatio=100 -XX:MaxTenuringThreshold=15 -XX:ObjectAlignmentInBytes=16");
    }

    static void agreement() throws Exception {
        expect(1, "must be (less|greater) than or equal to M..HeapFreeRatio", "-XX:MinHeapFreeRatio=60 -XX:MaxHeapFreeRatio=50");
        expect(1, "CICompilerCount \\(1\\) must be at least 2", "-XX:CICompilerCount=1");
        expect(0, "version", "-XX:CICompilerCount=1 -XX:-TieredCompilation");
    }

    static void printing() throws Exception {
        expect(0, "(?s)MaxHeapFreeRatio += 75 .*MinHeapFreeRatio += 25 ", "-Xminf0.25 -Xmaxf0.75 -XX:+PrintFlagsFinal");
        expect(0, "MaxInlineSize += 32 .*\\{command line}", "-XX:MaxInlineSize=0x20 -XX:+PrintFlagsFinal");
        expect(0, "bool UseCompressedOops += true", "-XX:+PrintFlagsFinal");
        expect(0, "MaxInlineSize += 35 .*\\{default}", "-XX:MaxInlineSize=20 -XX:+PrintFlagsInitial");
        expect(0, "-XX:-Inline .*-XX:MaxInlineSize=20 ", "-XX:MaxInlineSize=20 -XX:-Inline -XX:+PrintCommandLineFlags");
        expect(0, "VM option 'MaxInlineSize=20'\n", "-XX:MaxInlineSize=20 -XX:+PrintVMOptions");
    }

    public static void main(String[] args) throws Exception {
        ranges();
        agreement();
        printing();
    }
}
