/*
 * @test
 * @summary H2 fills an in-memory database, and queries it with joins, windows and transactions.
 * @key stress
 * @requires vm.compMode != "Xint"
 * @library lib
 * @run main/othervm H2
 */
public class H2 {
    public static void main(String[] args) throws Exception {
        DebianJar.run("h2.jar", "org.h2.tools.RunScript", "-url", "jdbc:h2:mem:depot", "-script", DebianJar.input("depot.sql"), "-showResults");
    }
}
