/*
 * @test
 * @summary The launcher finds a main that is of an instance, inherited, not public or without parameters, and refuses the rest.
 * @requires jdk.version.major >= 21 & vm.flagless
 * @library lib /lib
 */
public class MainForms {
    static final String PROGRAMS = """
            class OfInstance { String word = "constructed"; void main(String[] args) { System.out.println(word + args.length); } }
            class Bare { protected void main() { System.out.println("bare"); } }
            class StaticBare { static { System.out.println("initialized"); } static void main() { System.out.println("static"); } }
            class Both { static void main() { System.out.println("without"); } void main(String[] args) { System.out.println("with"); } }
            class Inherits extends OfInstance { Inherits() { word = "inherited"; } }
            class InheritsStatic extends StaticBare { static { System.out.println("subclass initialized"); } }
            class Overrides extends Bare { protected void main() { System.out.println("overridden"); } }
            interface Program { default void main() { System.out.println("default in " + getClass().getName()); } }
            class ByDefault implements Program {}
            interface InInterface { static void main() { System.out.println("interface"); } }
            class Private { private void main() {} }
            class NoConstructor { NoConstructor(int x) {} void main() {} }
            abstract class Abstract { void main() {} }
            class FailsToConstruct { FailsToConstruct() { throw new IllegalStateException("constructor"); } void main() {} }
            class FailsToInitialize { static int zero, value = 1 / zero; void main() {} }
            class Throws { void main() throws Exception { throw new Exception("main"); } }
            """;

    public static void main(String[] args) throws Exception {
        Launches.compile("--enable-preview", "--release", "" + Launches.RELEASE, Launches.write("Programs.java", PROGRAMS));
        for (String name : PROGRAMS.lines().map(line -> line.replaceAll("^.*?(class|interface) (\\w+).*", "$2")).toList()) {
            Launches.show("--enable-preview", name, "one", "two");
        }
        Launches.show("Bare");
        Launches.show("--enable-preview", "--dry-run", "FailsToConstruct");
    }
}
