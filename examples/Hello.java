/** The smallest program: {@code scripts/run examples/Hello.java}. */
public class Hello {
    public static void main(String[] args) {
        System.out.println("Hello from " + System.getProperty("java.vm.name"));
    }
}
