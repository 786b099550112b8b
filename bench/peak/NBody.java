import java.util.Random;

/** A small gravitating system: double arithmetic, square roots, and field loads and stores. */
public class NBody {
    static final int BODIES = 8;
    static final int SYSTEMS = 100;
    static final int STEPS = 5_000;
    static final double TIME_STEP = 0.001;
    static final double SOFTENING = 0.01;

    static final class Body {
        final double mass;
        double x, y, z;
        double vx, vy, vz;

        Body(Random random) {
            mass = 0.5 + random.nextDouble();
            x = random.nextDouble(-5, 5);
            y = random.nextDouble(-5, 5);
            z = random.nextDouble(-1, 1);
            vx = -0.2 * y;
            vy = 0.2 * x;
        }

        void attract(Body other) {
            double dx = other.x - x;
            double dy = other.y - y;
            double dz = other.z - z;
            double squared = dx * dx + dy * dy + dz * dz + SOFTENING;
            double pull = TIME_STEP / (squared * Math.sqrt(squared));
            accelerate(dx, dy, dz, pull * other.mass);
            other.accelerate(dx, dy, dz, -pull * mass);
        }

        void accelerate(double dx, double dy, double dz, double scale) {
            vx += dx * scale;
            vy += dy * scale;
            vz += dz * scale;
        }

        void drift() {
            x += vx * TIME_STEP;
            y += vy * TIME_STEP;
            z += vz * TIME_STEP;
        }

        double kineticEnergy() {
            return 0.5 * mass * (vx * vx + vy * vy + vz * vz);
        }
    }

    static void step(Body[] bodies) {
        for (int i = 0; i < bodies.length; i++) {
            for (int j = i + 1; j < bodies.length; j++) {
                bodies[i].attract(bodies[j]);
            }
        }
        for (Body body : bodies) {
            body.drift();
        }
    }

    static double simulate(Random random) {
        Body[] bodies = new Body[BODIES];
        for (int i = 0; i < BODIES; i++) {
            bodies[i] = new Body(random);
        }
        for (int i = 0; i < STEPS; i++) {
            step(bodies);
        }
        double energy = 0;
        for (Body body : bodies) {
            energy += body.kineticEnergy();
        }
        return energy;
    }

    static long round() {
        Random random = new Random(1);
        long sum = 0;
        for (int i = 0; i < SYSTEMS; i++) {
            sum = sum * 31 + Double.doubleToLongBits(simulate(random));
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, NBody::round);
    }
}
