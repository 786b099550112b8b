/*
 * @test
 * @summary The largest legal methods, classes and hierarchies load and run, where a careless walk would never end.
 * @library lib
 * @run main/othervm LargeShapes
 */

public class LargeShapes {
    public static void main(String[] args) {
        diamonds();
        manyOverrides();
        manyFrames(61);
        manyFrames(49);
        manyHandlers(61);
        manyHandlers(49);
    }

    /** There are 2^18 paths to the top. Stays small, since the reference may follow them all. */
    static void diamonds() {
        StringBuilder text = new StringBuilder("""
                getstatic Bottom.x:I, ireturn
                class Base, field static x:I
                interface Left0, interface Right0
                """);
        for (int i = 1; i <= 18; i++) {
            String parents = " implements Left" + (i - 1) + " Right" + (i - 1) + "\n";
            text.append("interface Left" + i + parents).append("interface Right" + i + parents);
        }
        Cases.code("diamonds", text + "class Bottom extends Base implements Left18 Right18");
    }

    static void manyOverrides() {
        StringBuilder text = new StringBuilder("""
                new Derived, dup, invokespecial Derived.<init>()V, invokevirtual Base.m109990()I, ireturn
                """);
        for (String header : new String[] {"Base", "Derived extends Base"}) {
            text.append("class " + header + ", constructor\n");
            for (int i = 0; i < 10_000; i++) {
                text.append("method m" + (100_000 + i) + "()I, bipush " + header.length() + ", ireturn\n");
            }
        }
        Cases.code("many overrides", text.toString());
    }

    /** A chain of backward jumps, which inference meets in the worst order. */
    static void manyFrames(int version) {
        int blocks = 9_000;
        StringBuilder text = new StringBuilder("class public Main, version " + version);
        text.append(", method public static run()I, maxlocals 200, iconst_0, istore_0, goto_w b" + blocks + "\n");
        text.append("b0: frame int, iload_0, ireturn\n");
        for (int i = 1; i <= blocks; i++) text.append("b" + i + ": frame int, iinc 0 1, goto b" + (i - 1) + "\n");
        Cases.call("many frames, version " + version, text.toString());
    }

    static void manyHandlers(int version) {
        int handlers = 1_000;
        StringBuilder text = new StringBuilder("class public Main, version " + version);
        text.append(", method public static run()I, iconst_0, istore_0, start: nop\n");
        text.append("iinc 0 1\n".repeat(5_000)).append("aconst_null, athrow, end: frame int, iconst_m1, ireturn\n");
        for (int i = 0; i < handlers; i++) {
            text.append("h" + i + ": frame int stack java/lang/Throwable, iload_0, ireturn\n");
            text.append("catch " + (i == handlers - 1 ? "any" : "java/lang/Error") + " start end h" + i + "\n");
        }
        Cases.call("many handlers, version " + version, text.toString());
    }
}
