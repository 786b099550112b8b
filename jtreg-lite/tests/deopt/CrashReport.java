/*
 * @test
 * @summary A wild access in compiled code is reported with its instruction and the Java stack, not taken for a null check.
 * @key no-compare
 * @library /lib
 * @build ChildVm
 */
import java.lang.reflect.Field;
import sun.misc.Unsafe;

public class CrashReport {
    static int read(Unsafe unsafe, long address) {
        return unsafe.getInt(address);
    }

    static void crash(boolean isHot) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        long valid = unsafe.allocateMemory(4);
        for (int i = 0; isHot && i < 20_000; i++) read(unsafe, valid);
        read(unsafe, 16);
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) crash(args[0].equals("hot"));
        ChildVm.Result hot = ChildVm.run("-Xbatch", "CrashReport", "hot");
        ChildVm.check(hot.exitCode() == 134, "exit code " + hot.exitCode());
        hot.require("minispot has crashed: Segmentation fault").require("address 0x10, in CrashReport::read").require("rax");
        hot.require("at CrashReport::crash (line 22").require("at CrashReport::main");
        ChildVm.run("-Xint", "CrashReport", "cold").require("at CrashReport::read (line 13").require("at CrashReport::main");
    }
}
