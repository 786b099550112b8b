/*
 * @test
 * @summary Rhino compiles a script to classes, and runs it.
 * @requires vm.compMode != "Xint"
 * @library lib
 * @run main/othervm Rhino
 */
public class Rhino {
    public static void main(String[] args) throws Exception {
        DebianJar.run("js.jar", "org.mozilla.javascript.tools.shell.Main", "-version", "200", "-opt", "9", DebianJar.input("puzzles.js"));
    }
}
