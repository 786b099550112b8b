/*
 * @test
 * @summary A class of a preview needs --enable-preview and its own release, and the library knows the option, with the boot image or without.
 * @requires jdk.version.major >= 21 & vm.flagless
 * @library lib /lib
 */
import java.util.List;

public class PreviewClasses {
    public static class Probe {
        static String define(int major, int minor) {
            byte[] file = Scripts.classFile("Empty", "java/lang/Object", 0);
            java.nio.ByteBuffer.wrap(file).putShort(4, (short) minor).putShort(6, (short) major);
            try {
                return new Scripts.Loader().define(file).getName();
            } catch (UnsupportedClassVersionError e) {
                return e.getMessage().replaceAll("; (run|install|compile) .*", "");
            }
        }

        public static void main(String[] args) throws Exception {
            System.out.println(Class.forName("jdk.internal.misc.PreviewFeatures").getMethod("isEnabled").invoke(null));
            int own = Runtime.version().feature() + 44;
            for (int[] version : new int[][] {{own, 0}, {own, 65535}, {own - 1, 65535}, {own, 1}, {own + 1, 0}, {55, 65535}}) {
                System.out.println(define(version[0], version[1]));
            }
        }
    }

    public static void main(String[] args) throws Exception {
        for (String image : List.of("-Xshare:auto", "-Xshare:off")) {
            for (String preview : List.of("--enable-preview", "-Dno.preview")) {
                System.out.println(image + " " + preview);
                System.out.print(ChildVm.run(image, preview, "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED", Probe.class.getName()).output());
            }
        }
    }
}
