// What every generated program stands on. The fuzzer names the class, and puts the programs at its end.
// All inputs come from a seeded sequence. They are mild in phase 0, while the methods warm up, and wild afterwards.
// What follows a comment "Since JDK N" is left out on an older JDK.
public class Harness {
    static int phase;
    static long seed;
    static long hash;

    static int intField;
    static long longField;
    static float floatField;
    static double doubleField;
    static byte byteField;
    static short shortField;
    static char charField;
    static boolean booleanField;
    static volatile int volatileField;
    static Cell cellField;
    static Object escaped;

    static int[] ints1, ints2;
    static long[] longs1, longs2;
    static float[] floats1, floats2;
    static double[] doubles1, doubles2;
    static byte[] bytes1, bytes2;
    static short[] shorts1, shorts2;
    static char[] chars1, chars2;
    static Cell[] cells;

    static class Cell {
        int intValue, count;
        long longValue;
        float floatValue;
        double doubleValue;
        byte byteValue;
        short shortValue;
        char charValue;
        boolean booleanValue;
        Cell next;
        int[] array;

        Cell() {}

        Cell(int intValue, long longValue, Cell next) {
            this.intValue = intValue;
            this.longValue = longValue;
            this.next = next;
        }

        int get() { return intValue; }
        synchronized void add(int amount) { count += amount; }
    }

    static final class SubCell extends Cell {
        int extra;

        SubCell(int extra) { this.extra = extra; }
        @Override int get() { return extra ^ count; }
    }

    interface Shape { int area(int scale); }
    record Square(int side) implements Shape { public int area(int scale) { return side * side * scale; } }
    record Strip(int width, long height) implements Shape { public int area(int scale) { return (int) (width * height) + scale; } }
    // All programs share its profile, so only a caller's own tells the classes.
    static int areaBy(Shape first, Shape second, int scale) { return first instanceof Strip ? second.area(scale) : first.area(scale) - second.area(1); }
    record Slice(int whole) implements Shape { public int area(int scale) { return whole / (scale & 7); } }

    static final class Thrown extends RuntimeException {
        final int code;

        Thrown(int code) {
            super(null, null, false, false);
            this.code = code;
        }
    }

    // Methods whose names start with "opaque" are never inlined.
    static int opaque(int value) { return value; }
    static int opaqueRead(Cell cell) { return cell.intValue * 31 + cell.count + (int) cell.longValue; }
    static void opaqueWrite(Cell cell, int value) { cell.intValue += value; cell.doubleValue = value; }
    static void opaqueLink(Cell from, Cell to) { from.next = to; }
    static Cell opaqueSame(Cell cell) { return cell; }
    static void opaqueKeep(Object object) { escaped = object; }
    static void opaqueChangeFields() { intField++; longField ^= intField; cellField.intValue--; ints1[1]++; }
    static int opaqueSum(int[] array) { return array[0] + 3 * array[array.length - 1]++; }
    static int opaqueGarbage(int value) { return (int) opaqueDigest(new Cell(value, 0, new SubCell(value)), 1); }
    static void opaqueThrow(boolean really, int code) { if (really) throw new Thrown(code); }
    static void opaqueNote(long value) { hash = (hash ^ hash >>> 29) * 1_000_003 + value; }

    static long bits(double value) { return Double.doubleToLongBits(value); }

    static long opaqueDigest(Object object, int depth) {
        long digest = object == null ? 1 : 2;
        if (object instanceof Cell cell && depth >= 0) {
            digest = cell.get() + 3L * cell.intValue + 5L * cell.count + 7 * cell.longValue + 11 * bits(cell.floatValue);
            digest += 13 * bits(cell.doubleValue) + 17 * cell.byteValue + 19 * cell.shortValue + 23 * cell.charValue;
            digest += (cell.booleanValue ? 29 : 0) + (cell.next == cell ? 31 : 0) + (cell.next == escaped ? 37 : 0);
            digest += (Thread.holdsLock(cell) ? 41 : 0) + 43 * opaqueDigest(cell.array, 0) + 47 * opaqueDigest(cell.next, depth - 1);
        }
        if (object instanceof int[] array) {
            for (int i = 0; i < Math.min(array.length, 8); i++) digest = digest * 31 + array[i];
        }
        if (object instanceof Object[] array) digest = opaqueDigest(array[0], 1) + 3 * opaqueDigest(array[1], 1);
        if (object instanceof Shape shape) digest = shape.area(1);
        if (object instanceof Number number) digest = number.longValue();
        return digest;
    }

    // A hot implicit exception may lose its message, so only the class counts.
    static int kindOf(RuntimeException e) {
        if (e instanceof Thrown thrown) return thrown.code;
        if (e instanceof NullPointerException) return 1;
        if (e instanceof IndexOutOfBoundsException) return 2;
        if (e instanceof ArithmeticException) return 3;
        if (e instanceof ClassCastException) return 4;
        if (e instanceof ArrayStoreException) return 5;
        if (e instanceof NegativeArraySizeException) return 6;
        throw e;
    }

    static int opaqueRandom(int bound) {
        seed = seed * 6364136223846793005L + 1442695040888963407L;
        return (int) (seed >>> 33) % bound;
    }

    static final long[] EDGES = {0, -1, 1, 127, 128, -129, 65535, 32768, Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE};
    static final double[] ODDITIES = {0.0, -0.0, Double.NaN, 1 / 0.0, -1 / 0.0, Double.MIN_VALUE, 3e9, -1e19, 0.5, -2.5};

    static boolean isWild() { return phase > 0 && opaqueRandom(4) == 0; }
    static long anyLong() { return isWild() ? (opaqueRandom(3) == 0 ? seed : EDGES[opaqueRandom(EDGES.length)]) : opaqueRandom(1000) + 1; }
    static int anyInt() { return (int) anyLong(); }
    static double anyDouble() { return isWild() ? ODDITIES[opaqueRandom(ODDITIES.length)] : (opaqueRandom(2000) - 500) / 7.0; }
    static Cell anyCell() { return isWild() ? (opaqueRandom(4) == 0 ? null : cellField) : cells[opaqueRandom(4)]; }
    static Shape anyShape() { return isWild() ? (phase == 1 ? new Strip(anyInt(), 3) : new Slice(anyInt())) : new Square(anyInt()); }
    static int[] anyInts() { return isWild() && phase == 2 ? (opaqueRandom(4) == 0 ? null : new int[5]) : opaqueRandom(2) == 0 ? ints1 : ints2; }

    static void opaqueFill() {
        int length = phase == 0 ? 40 : 8 + opaqueRandom(phase == 1 ? 40 : 72);
        boolean areAliases = isWild();
        ints1 = new int[length];
        longs1 = new long[length];
        floats1 = new float[length];
        doubles1 = new double[length];
        bytes1 = new byte[length];
        shorts1 = new short[length];
        chars1 = new char[length];
        for (int i = 0; i < length; i++) {
            ints1[i] = (int) (longs1[i] = anyLong());
            floats1[i] = (float) (doubles1[i] = anyDouble());
            bytes1[i] = (byte) (shorts1[i] = (short) (chars1[i] = (char) (seed >> 40)));
        }
        ints2 = areAliases ? ints1 : ints1.clone();
        longs2 = areAliases ? longs1 : longs1.clone();
        floats2 = areAliases ? floats1 : floats1.clone();
        doubles2 = areAliases ? doubles1 : doubles1.clone();
        bytes2 = areAliases ? bytes1 : bytes1.clone();
        shorts2 = areAliases ? shorts1 : shorts1.clone();
        chars2 = areAliases ? chars1 : chars1.clone();
        cells = new Cell[4];
        for (int i = 0; i < 4; i++) cells[i] = isWild() ? new SubCell(anyInt()) : new Cell(anyInt(), anyLong(), null);
        for (int i = 0; i < 4; i++) cells[i].next = cells[opaqueRandom(4)];
        cellField = cells[0];
        intField = (int) (longField = anyLong());
        floatField = (float) (doubleField = anyDouble());
        volatileField = byteField = (byte) (shortField = (short) (charField = (char) anyInt()));
        booleanField = false;
        escaped = null;
    }

    static void opaqueNoteHeap() {
        for (int i = 0; i < ints1.length; i++) {
            long integers = ints1[i] + 3L * ints2[i] + 5 * longs1[i] + 7 * longs2[i] + 11 * bytes1[i] + 13 * bytes2[i];
            integers += 17 * shorts1[i] + 19 * shorts2[i] + 23 * chars1[i] + 29 * chars2[i];
            opaqueNote(integers + bits(floats1[i]) + 3 * bits(floats2[i]) + 5 * bits(doubles1[i]) + 7 * bits(doubles2[i]));
        }
        for (Cell cell : cells) opaqueNote(opaqueDigest(cell, 1));
    }

    static void opaqueNoteFields() {
        opaqueNote(intField + 3 * longField + 5 * bits(floatField) + 7 * bits(doubleField) + 11 * byteField + 13 * shortField);
        opaqueNote(17 * charField + (booleanField ? 19 : 0) + 23L * volatileField + opaqueDigest(cellField, 0));
        opaqueNote(opaqueDigest(escaped, 2));
        escaped = null;
    }

    abstract static class Program {
        abstract long opaqueCall();

        // A third of the calls are in each phase. It prints one hash for each.
        void opaqueRun(long number, int calls) {
            seed = number;
            hash = 0;
            System.out.print(number);
            for (int i = 0; i < calls; i++) {
                phase = i * 3 / calls;
                if (i % 20 == 0) opaqueFill();
                try {
                    opaqueNote(opaqueCall());
                } catch (RuntimeException e) {
                    opaqueNote(kindOf(e));
                }
                opaqueNoteFields();
                if (i % 20 == 19 || i == calls - 1) opaqueNoteHeap();
                if ((i + 1) * 3 / calls != i * 3 / calls) System.out.print(" ".concat(Long.toHexString(hash)));
            }
            System.out.println();
        }
    }

    // Since JDK 21
    static final jdk.incubator.vector.VectorSpecies<Integer> INTS = jdk.incubator.vector.IntVector.SPECIES_256;
    static final jdk.incubator.vector.VectorOperators.Associative ADD = jdk.incubator.vector.VectorOperators.ADD;
    static final jdk.incubator.vector.IntVector IOTA = lanesOf(0).addIndex(3);

    static jdk.incubator.vector.IntVector lanesOf(int value) { return jdk.incubator.vector.IntVector.broadcast(INTS, value); }
    static jdk.incubator.vector.IntVector lanesIn(int[] array, int at) { return jdk.incubator.vector.IntVector.fromArray(INTS, array, at); }
    static jdk.incubator.vector.IntVector opaqueLanes(jdk.incubator.vector.IntVector lanes) { return lanes.neg(); }
    static long opaqueSum(Object lanes) { return lanes == null ? 0 : lanes.toString().hashCode(); }


    sealed interface Tree {}
    record Leaf(int value) implements Tree {}
    record Fork(Tree left, Tree right) implements Tree {}
    record Nest(Cell cell, Shape shape) implements Tree {}
    enum Stump implements Tree { LOW, HIGH; }

    // A pattern wraps what an accessor throws in a MatchException.
    record Fussy(int value) {
        public int value() { return 100 / (value & 7); }
    }

    static long opaqueWeigh(Tree tree) {
        if (tree instanceof Fork(Tree left, Tree right)) return 3 * opaqueWeigh(left) + opaqueWeigh(right);
        if (tree instanceof Nest(Cell cell, Shape shape)) return opaqueDigest(cell, 0) + opaqueDigest(shape, 0);
        return tree instanceof Leaf(int value) ? value : ((Stump) tree).ordinal();
    }

    static int collections;

    static void inVirtualThread(Runnable program) {
        collections = 0;
        java.util.concurrent.CompletableFuture.runAsync(program, Thread::startVirtualThread).join();
    }

    // A platform thread, since a program that is pinned may hold the only carrier.
    static final java.util.concurrent.Executor HELPER = java.util.concurrent.Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().factory());

    // The program is suspended while the errand runs. They never overlap, so results do not depend on timing.
    static void opaqueAside(Runnable errand) { java.util.concurrent.CompletableFuture.runAsync(errand, HELPER).join(); }

    static void opaqueWriteAside(Cell cell, int value) { if (cell != null) opaqueAside(() -> opaqueWrite(cell, value)); }
    static int opaqueYield(int value) { Thread.yield(); return value; }

    static byte[] litter;

    // Moves what the suspended frames refer to. Collections are slow, so each program gets few.
    static void opaqueCollectAside() {
        if (collections >= 4 * (phase + 1)) return;
        opaqueAside(++collections == 6 ? System::gc : () -> opaqueLitter());
    }

    // Fills the young generation, whose size the fuzzer sets.
    static void opaqueLitter() { for (int i = 0; i < 512; i++) litter = new byte[4096]; }

    static boolean isNotified;

    // The caller holds the lock, and gives it up for a while.
    static void opaqueWait(Object lock) {
        isNotified = false;
        HELPER.execute(() -> opaqueNotify(lock));
        try {
            while (!isNotified) lock.wait();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static void opaqueNotify(Object lock) {
        synchronized (lock) {
            isNotified = true;
            lock.notify();
        }
    }
}
