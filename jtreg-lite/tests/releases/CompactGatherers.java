/*
 * @test
 * @summary A compact source file with a module import and an instance main runs built-in and custom stream gatherers.
 * @requires jdk.version.major >= 25
 * @run main/othervm CompactGatherers
 */
import module java.base;

record Move(String heading, int steps) {}

sealed interface Trend {}
record Rising(int by) implements Trend {}
record Falling(int by) implements Trend {}
record Level() implements Trend {}

/** Instance fields: the launcher has to construct the class before it calls `main`. */
final List<String> notes = new ArrayList<>(List.of("constructed"));
int pulled;

/** Joins neighbours that have the same key. */
<T, K> Gatherer<T, ?, List<T>> runs(Function<T, K> key) {
    return Gatherer.<T, List<T>, List<T>>ofSequential(ArrayList::new, (run, item, out) -> {
        boolean more = true;
        if (!run.isEmpty() && !key.apply(run.getLast()).equals(key.apply(item))) {
            more = out.push(List.copyOf(run));
            run.clear();
        }
        run.add(item);
        return more;
    }, (run, out) -> {
        if (!run.isEmpty()) out.push(List.copyOf(run));
    });
}

/** Has a combiner, so a parallel stream splits it. */
Gatherer<Integer, ?, Integer> largest(int count) {
    return Gatherer.<Integer, TreeSet<Integer>, Integer>of(TreeSet::new, Gatherer.Integrator.ofGreedy((best, item, _) -> {
        if (best.add(item) && best.size() > count) best.pollFirst();
        return true;
    }), (left, right) -> {
        left.addAll(right);
        return left;
    }, (best, out) -> best.reversed().stream().limit(count).forEach(out::push));
}

Gatherer<Integer, ?, Integer> untilSumPasses(long limit) {
    return Gatherer.<Integer, long[], Integer>ofSequential(() -> new long[1], (sum, item, out) -> (sum[0] += item) <= limit && out.push(item));
}

Stream<Integer> readings(int count) {
    return IntStream.range(0, count).mapToObj(i -> i * 0x9E3779B1 >>> 20);
}

Trend trend(List<Integer> pair) {
    int change = pair.getLast() / 1024 - pair.getFirst() / 1024;
    return change > 0 ? new Rising(change) : change < 0 ? new Falling(-change) : new Level();
}

int weight(Trend trend) {
    return switch (trend) {
        case Rising(int by) when by > 2 -> 100;
        case Rising _, Level _ -> 1;
        case Falling(_) -> -2;
    };
}

int slowSquare(int n) {
    try {
        Thread.sleep(n % 3);
    } catch (InterruptedException _) {
        return -1;
    }
    if (n == 1_000) throw new IllegalArgumentException("too large");
    return Thread.currentThread().isVirtual() ? n * n : 0;
}

void main() {
    Class<?> self = getClass();
    IO.println(self.getName() + " " + Modifier.toString(self.getModifiers()) + " " + self.accessFlags().contains(AccessFlag.FINAL) + " " + notes);
    IO.println(Arrays.stream(new Throwable().getStackTrace()).map(StackTraceElement::getMethodName).toList() + " on " + Thread.currentThread().getName());

    List<Move> moves = Stream.generate(IO::readln).takeWhile(Objects::nonNull).map(line -> line.split(" ")).map(words -> new Move(words[0], Integer.parseInt(words[1]))).toList();
    moves.stream().gather(runs(Move::heading)).forEach(run -> IO.println(run.getFirst().heading() + " " + run.stream().mapToInt(Move::steps).sum()));
    IO.println(moves.getFirst());

    IO.println(readings(7).gather(Gatherers.windowFixed(3)).toList());
    IO.println(readings(2).gather(Gatherers.windowSliding(3)).toList());
    IO.println(readings(5).gather(Gatherers.scan(() -> "", (text, n) -> text + n % 10)).toList());
    IO.println(Stream.iterate(1, n -> n + 1).peek(_ -> pulled++).gather(untilSumPasses(30)).toList() + " after " + pulled);

    long windows = 0, trends = 0, folded = 0, grouped = 0;
    for (int round = 0; round < 30; round++) {
        int count = 5_000 + round;
        windows = windows * 31 + readings(count).gather(Gatherers.windowFixed(8)).mapToLong(List::hashCode).sum();
        trends += readings(count).gather(Gatherers.windowSliding(2)).map(this::trend).mapToInt(this::weight).sum();
        folded += readings(count).gather(untilSumPasses(8_000_000).andThen(Gatherers.fold(() -> 0L, (hash, n) -> hash * 33 + n))).findFirst().orElseThrow();
        grouped += readings(count).gather(runs(n -> n > 1_000)).limit(1_500).mapToInt(run -> run.size() * run.size()).sum();
    }
    IO.println("windows " + windows + ", trends " + trends + ", folded " + folded + ", grouped " + grouped);
    IO.println("largest " + readings(200_000).parallel().map(n -> n * n % 100_003).gather(largest(4)).toList());
    IO.println("scan in parallel " + readings(50_000).parallel().gather(Gatherers.scan(() -> 0L, (sum, n) -> sum + n)).toList().hashCode());

    IO.println("concurrent " + IntStream.range(0, 1_000).boxed().gather(Gatherers.mapConcurrent(100, this::slowSquare)).toList().hashCode());
    IO.println("cut short " + Stream.iterate(1, n -> n + 1).gather(Gatherers.mapConcurrent(4, this::slowSquare)).limit(5).toList());
    try {
        IO.println(IntStream.range(990, 1_010).boxed().gather(Gatherers.mapConcurrent(8, this::slowSquare)).toList());
    } catch (IllegalArgumentException e) {
        IO.println("failed: " + e.getMessage());
    }
}
