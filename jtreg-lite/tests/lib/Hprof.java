import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.zip.GZIPInputStream;

/** Reads a heap dump, and is as strict about it as an analyzer: each record is whole, and each id leads somewhere. */
public class Hprof {
    public record Field(String name, int type) {}
    public record Klass(long superclass, List<Field> fields) {}
    public record Instance(long klass, ByteBuffer values) {}
    public record FrameRoot(long object, int thread, int depth) {}

    private static final int REFERENCE = 2;
    private static final int[] SIZES = {0, 0, 8, 0, 1, 2, 4, 8, 1, 2, 4, 8};

    private final Map<Long, String> texts = new HashMap<>();
    private final Map<Long, String> classNames = new HashMap<>();
    private final Map<Integer, String> classesBySerial = new HashMap<>();
    private final Map<Long, String> frames = new HashMap<>();
    private final Map<Integer, List<String>> traces = new HashMap<>();
    private final Map<Long, Klass> classes = new HashMap<>();
    private final Map<Long, Instance> instances = new HashMap<>();
    private final Map<Long, ByteBuffer> primitiveArrays = new HashMap<>();
    private final Map<Long, List<Long>> references = new HashMap<>();
    private final Map<Integer, List<String>> stacks = new HashMap<>();
    private final List<FrameRoot> frameRoots = new ArrayList<>();
    private final List<Long> roots = new ArrayList<>();

    public Hprof(Path file) throws IOException {
        ByteBuffer in;
        try (InputStream bytes = Files.newInputStream(file)) {
            in = ByteBuffer.wrap((file.toString().endsWith(".gz") ? new GZIPInputStream(bytes) : bytes).readAllBytes());
        }
        ChildVm.check(text(take(in, 19)).equals("JAVA PROFILE 1.0.2\0") && in.getInt() == 8, "no HPROF header");
        in.getLong();
        int tag = 0;
        while (in.hasRemaining()) {
            tag = in.get();
            in.getInt();
            readRecord(tag, take(in, in.getInt()));
        }
        ChildVm.check(tag == 0x2c, "the dump has no end");
        instances.forEach((id, instance) -> {
            references.get(id).add(instance.klass);
            forEachField(id, (field, value) -> { if (field.type == REFERENCE) references.get(id).add(value); });
        });
        for (long root : roots) ChildVm.check(references.containsKey(root), "a root is not in the dump");
        references.forEach((from, targets) -> {
            for (long to : targets) ChildVm.check(to == 0 || references.containsKey(to), describe(from) + " refers to nothing");
        });
    }

    public List<Long> instancesOf(String className) {
        return instances.keySet().stream().filter(id -> describe(id).equals(className)).toList();
    }

    public String describe(long id) {
        return instances.containsKey(id) ? classNames.get(instances.get(id).klass) : classNames.getOrDefault(id, "an array");
    }

    /** The bits of its value. */
    public long field(long id, String name) {
        List<Long> found = new ArrayList<>();
        forEachField(id, (field, value) -> { if (field.name.equals(name)) found.add(value); });
        return found.get(0);
    }

    public ByteBuffer elements(long array) { return primitiveArrays.get(array); }

    /** The methods whose frames hold the object, as "package/Class.method". */
    public List<String> framesHolding(long id) {
        return frameRoots.stream().filter(root -> root.object == id).map(root -> stacks.get(root.thread).get(root.depth)).toList();
    }

    /** The objects to which no root leads. */
    public Set<Long> unreachable() {
        Set<Long> left = new HashSet<>(references.keySet());
        for (Deque<Long> pending = new ArrayDeque<>(roots); !pending.isEmpty(); ) {
            long id = pending.pop();
            if (left.remove(id)) pending.addAll(references.get(id));
        }
        return left;
    }

    private void forEachField(long id, java.util.function.BiConsumer<Field, Long> visit) {
        ByteBuffer in = instances.get(id).values.duplicate();
        for (long klass = instances.get(id).klass; klass != 0; klass = classes.get(klass).superclass) {
            for (Field field : classes.get(klass).fields) visit.accept(field, value(in, field.type));
        }
        ChildVm.check(!in.hasRemaining(), describe(id) + " is longer than its fields");
    }

    private void readRecord(int tag, ByteBuffer in) {
        switch (tag) {
            case 0x01 -> texts.put(in.getLong(), text(in));
            case 0x02 -> {
                int serial = in.getInt();
                long id = in.getLong();
                in.getInt();
                classNames.put(id, name(in));
                classesBySerial.put(serial, classNames.get(id));
            }
            case 0x04 -> {
                long id = in.getLong();
                String method = name(in);
                name(in);
                name(in);
                frames.put(id, Objects.requireNonNull(classesBySerial.get(in.getInt())) + "." + method);
                in.getInt();
            }
            case 0x05 -> {
                List<String> trace = new ArrayList<>();
                traces.put(in.getInt(), trace);
                in.getInt();
                for (int count = in.getInt(); count > 0; count--) trace.add(Objects.requireNonNull(frames.get(in.getLong())));
            }
            case 0x1c -> { while (in.hasRemaining()) readItem(in.get() & 0xff, in.getLong(), in); }
            default -> ChildVm.check(tag == 0x2c, "a record has the tag " + tag);
        }
        ChildVm.check(!in.hasRemaining(), "a record of the tag " + tag + " is too long");
    }

    private void readItem(int tag, long id, ByteBuffer in) {
        if (tag < 0x20 || tag == 0xff) {
            roots.add(id);
            switch (tag) {
                case 0x03 -> frameRoots.add(new FrameRoot(id, in.getInt(), in.getInt()));
                case 0x08 -> stacks.put(in.getInt(), Objects.requireNonNull(traces.get(in.getInt())));
                case 0x01, 0x02 -> in.getLong();
                case 0x06 -> in.getInt();
                default -> ChildVm.check(tag == 0x05 || tag == 0x07 || tag == 0xff, "a root has the tag " + tag);
            }
            return;
        }
        List<Long> targets = new ArrayList<>();
        ChildVm.check(references.put(id, targets) == null, "an id comes twice");
        in.getInt();
        switch (tag) {
            case 0x20 -> readClass(id, in, targets);
            case 0x21 -> instances.put(id, new Instance(in.getLong(), take(in, in.getInt())));
            case 0x22 -> { for (int count = in.getInt() + 1; count > 0; count--) targets.add(in.getLong()); }
            case 0x23 -> primitiveArrays.put(id, take(in, in.getInt() * SIZES[in.get()]));
            default -> throw new AssertionError("an item has the tag " + tag);
        }
    }

    private void readClass(long id, ByteBuffer in, List<Long> targets) {
        for (int i = 0; i < 6; i++) targets.add(in.getLong());
        in.getInt();
        ChildVm.check(in.getChar() == 0, "a class has constants");
        for (int count = in.getChar(); count > 0; count--) {
            Field field = new Field(name(in), in.get());
            long value = value(in, field.type);
            if (field.type == REFERENCE) targets.add(value);
        }
        List<Field> fields = new ArrayList<>();
        for (int count = in.getChar(); count > 0; count--) fields.add(new Field(name(in), in.get()));
        classes.put(id, new Klass(targets.get(0), fields));
    }

    private String name(ByteBuffer in) { return Objects.requireNonNull(texts.get(in.getLong())); }

    private static String text(ByteBuffer in) { return StandardCharsets.UTF_8.decode(in).toString(); }

    private static long value(ByteBuffer in, int type) {
        long value = 0;
        for (int i = 0; i < SIZES[type]; i++) value = value << 8 | in.get() & 0xff;
        return value;
    }

    private static ByteBuffer take(ByteBuffer in, int size) {
        ByteBuffer part = in.slice(in.position(), size);
        in.position(in.position() + size);
        return part;
    }
}
