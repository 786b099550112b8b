/*
 * @test
 * @summary Each access mode of a VarHandle, and each fence, gives the order and the atomicity that it promises.
 * @library lib
 */
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

public class AccessModes {
    static final class State {
        int x, y, data, first, second;
        long wide, seen;
        byte left, right;
        Object owner;
        final int[] ints = new int[2];
        final byte[] bytes = new byte[8];
    }

    static VarHandle field(String name, Class<?> type) {
        try {
            return MethodHandles.lookup().findVarHandle(State.class, name, type);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static final VarHandle X = field("x", int.class), Y = field("y", int.class), WIDE = field("wide", long.class),
            LEFT = field("left", byte.class), RIGHT = field("right", byte.class), OWNER = field("owner", Object.class),
            INTS = MethodHandles.arrayElementVarHandle(int[].class),
            VIEW = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    // From JDK 23 a view of an array has only the plain modes.
    static final boolean HAS_ATOMIC_VIEWS = Runtime.version().feature() < 23;

    static boolean neitherSawTheOther(State s) { return s.first == 0 && s.second == 0; }
    static boolean sawFlagWithoutData(State s) { return s.first == 1 && s.second == 0; }

    static void loadsAndStores() {
        Race.of("opaque", State::new, s -> { X.setOpaque(s, 1); WIDE.setOpaque(s, -1L); }, s -> {
            s.first = (int) X.getOpaque(s);
            s.seen = (long) WIDE.getOpaque(s);
            s.second = (int) X.getOpaque(s);
        }, s -> s.first > s.second || s.seen != 0 && s.seen != -1);
        Race.of("release and acquire", State::new, s -> { s.data = 1; X.setRelease(s, 1); s.data = 2; }, s -> {
            s.seen = s.data;
            s.first = (int) X.getAcquire(s);
            s.second = s.data;
        }, AccessModes::sawFlagWithoutData);
        Race.of("volatile", State::new, s -> { X.setVolatile(s, 1); s.first = (int) INTS.getVolatile(s.ints, 1); },
                s -> { INTS.setVolatile(s.ints, 1, 1); s.second = (int) X.getVolatile(s); }, AccessModes::neitherSawTheOther);
    }

    static void fences() {
        Race.of("release and acquire fences", State::new, s -> { s.data = 1; VarHandle.releaseFence(); X.set(s, 1); s.data = 2; }, s -> {
            s.seen = s.data;
            s.first = (int) X.get(s);
            VarHandle.acquireFence();
            s.second = s.data;
        }, AccessModes::sawFlagWithoutData);
        Race.of("store and load fences", State::new, s -> { s.data = 1; VarHandle.storeStoreFence(); s.x = 1; s.data = 2; }, s -> {
            s.seen = s.data;
            s.first = s.x;
            VarHandle.loadLoadFence();
            s.second = s.data;
        }, AccessModes::sawFlagWithoutData);
        Race.of("full fences", State::new, s -> { s.x = 1; VarHandle.fullFence(); s.first = s.y; },
                s -> { s.y = 1; VarHandle.fullFence(); s.second = s.x; }, AccessModes::neitherSawTheOther);
    }

    /** Adds 8, once by each kind of comparison. */
    static void addByComparing(State s) {
        int old;
        while (!X.compareAndSet(s, old = (int) X.getOpaque(s), old + 1)) {}
        while (!X.weakCompareAndSet(s, old = (int) X.getOpaque(s), old + 1)) {}
        while (!X.weakCompareAndSetPlain(s, old = (int) X.getOpaque(s), old + 1)) {}
        while (!X.weakCompareAndSetAcquire(s, old = (int) X.getOpaque(s), old + 1)) {}
        while (!X.weakCompareAndSetRelease(s, old = (int) X.getOpaque(s), old + 1)) {}
        while ((int) X.compareAndExchange(s, old = (int) X.getOpaque(s), old + 1) != old) {}
        while ((int) X.compareAndExchangeAcquire(s, old = (int) X.getOpaque(s), old + 1) != old) {}
        while ((int) X.compareAndExchangeRelease(s, old = (int) X.getOpaque(s), old + 1) != old) {}
    }

    static void add(State s, VarHandle neighbour) {
        WIDE.getAndAdd(s, 1L << 31);
        if (HAS_ATOMIC_VIEWS) VIEW.getAndAddAcquire(s.bytes, 4, 128);
        else INTS.getAndAddAcquire(s.ints, 1, 128);
        INTS.getAndAddRelease(s.ints, 0, 1);
        neighbour.getAndAdd(s, (byte) 1);
    }

    /** Counts the places that it was the first to take. */
    static int take(State s) {
        return (OWNER.getAndSet(s, s) == null ? 1 : 0) + 1 - (int) X.getAndSetAcquire(s, 1) + 1 - (int) Y.getAndSetRelease(s, 1);
    }

    /** Of the six bits from `lowest` on, this leaves the upper three set. */
    static void changeBits(State s, int lowest) {
        X.getAndBitwiseOr(s, 0b001001 * lowest);
        X.getAndBitwiseOrAcquire(s, 0b000010 * lowest);
        X.getAndBitwiseOrRelease(s, 0b000100 * lowest);
        X.getAndBitwiseXor(s, 0b010000 * lowest);
        X.getAndBitwiseXorAcquire(s, 0b101000 * lowest);
        X.getAndBitwiseXorRelease(s, 0b001000 * lowest);
        X.getAndBitwiseAnd(s, ~(0b001 * lowest));
        X.getAndBitwiseAndAcquire(s, ~(0b010 * lowest));
        X.getAndBitwiseAndRelease(s, ~(0b100 * lowest));
    }

    static void updates() {
        Race.of("compare and set", State::new, AccessModes::addByComparing, AccessModes::addByComparing, s -> s.x != 16);
        Race.of("get and add", State::new, s -> add(s, LEFT), s -> add(s, RIGHT),
                s -> s.wide != 1L << 32 || (int) VIEW.get(s.bytes, 4) + s.ints[1] != 256 || s.ints[0] != 2 || s.left != 1 || s.right != 1);
        Race.of("get and set", State::new, s -> s.first = take(s), s -> s.second = take(s), s -> s.first + s.second != 3);
        Race.of("bitwise", State::new, s -> changeBits(s, 1), s -> changeBits(s, 1 << 6), s -> s.x != 0b111000_111000);
    }

    /** A loop that has been compiled must still see the store that ends it. */
    static void progress() {
        State s = new State();
        Race.together(() -> {
            while ((long) WIDE.getOpaque(s) < 200_000) Thread.yield();
            X.setOpaque(s, 1);
        }, () -> {
            for (long trips = 0; (int) X.getOpaque(s) == 0; trips++) WIDE.setOpaque(s, trips);
        });
        System.out.println("the loop has ended");
    }

    public static void main(String[] args) {
        loadsAndStores();
        fences();
        updates();
        progress();
    }
}
