/*
 * @test
 * @summary A thread that is stopped before its start never runs, and stopping one that is not alive does not interrupt it.
 * @requires jdk.version.major <= 19
 * @run main/othervm StopWhenNotAlive
 */
public class StopWhenNotAlive {
    @SuppressWarnings("deprecation")
    public static void main(String[] args) throws InterruptedException {
        Thread unborn = new Thread(() -> System.out.println("it ran"));
        unborn.stop();
        System.out.println(unborn.getState() + ", interrupted " + unborn.isInterrupted());
        unborn.start();
        unborn.join();
        System.out.println(unborn.getState());

        Thread dead = new Thread();
        dead.start();
        dead.join();
        dead.stop();
        System.out.println(dead.getState() + ", interrupted " + dead.isInterrupted());
    }
}
