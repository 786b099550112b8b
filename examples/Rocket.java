/**
 * A flight that would never end, until a debugger changes an object that C2 has taken apart. See docs/explain.md.
 */
public class Rocket {
    double fuel;
    long height;

    static long fly(double fuel) {
        Rocket rocket = new Rocket();
        rocket.fuel = fuel;
        while (rocket.fuel > 0) {
            rocket.fuel--;
            rocket.height += 100;
        }
        return rocket.height;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 50_000; i++) fly(10);
        System.out.println("Lift-off");
        System.out.println("Height: " + fly(Double.POSITIVE_INFINITY));
    }
}
