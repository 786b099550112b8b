/*
 * @test
 * @summary Under a security manager, a module's classes need no permission for its own hidden packages.
 * @requires jdk.version.major <= 21
 * @run main/othervm -Djava.security.manager OwnPackagesUnderManager
 */
import java.nio.charset.Charset;

public class OwnPackagesUnderManager {
    public static void main(String[] args) {
        System.out.println(Charset.availableCharsets().size());
        System.out.println(Charset.forName("IBM037").encode("A").get());
    }
}
