/*
 * @test
 * @summary Closing an arena does not wait for a thread that is nearly always inside a long access to another one.
 * @requires jdk.version.major >= 25
 * @run main/othervm/timeout=30 -Xint ClosingBesideCopies
 */
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

public class ClosingBesideCopies {
    static volatile int copies;

    public static void main(String[] args) throws Exception {
        MemorySegment from = Arena.global().allocate(32 << 20), to = Arena.global().allocate(32 << 20);
        Thread.ofPlatform().daemon().start(() -> {
            while (true) {
                to.copyFrom(from);
                copies++;
            }
        });
        while (copies < 2) Thread.sleep(1);
        for (int i = 0; i < 100; i++) Arena.ofShared().close();
        System.out.println("closed");
    }
}
