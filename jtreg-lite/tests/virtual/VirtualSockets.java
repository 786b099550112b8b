/*
 * @test
 * @summary Virtual threads block in loopback sockets, channels and pipes without their carrier, and wake on data, timeout, close or interrupt.
 * @requires jdk.version.major >= 21
 * @run main/othervm -Djdk.virtualThreadScheduler.parallelism=1 -Djdk.virtualThreadScheduler.maxPoolSize=1 VirtualSockets
 */
import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.zip.CRC32;

public class VirtualSockets {
    static final int CLIENTS = 60, REQUESTS = 60;
    static InetAddress loopback;

    interface Action { void run() throws Exception; }

    static Void serve(Socket socket) throws IOException {
        try (socket) {
            socket.setTcpNoDelay(true);
            DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
            DataOutputStream out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
            long state = 0;
            for (int length; (length = in.readInt()) >= 0; out.flush()) {
                for (byte b : in.readNBytes(length)) state = state * 131 + b;
                out.writeLong(state);
            }
        }
        return null;
    }

    static long ask(int port, int client) throws IOException {
        try (Socket socket = new Socket(loopback, port)) {
            socket.setTcpNoDelay(true);
            DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
            DataOutputStream out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
            Random random = new Random(client);
            long sum = 0;
            for (int i = 0; i < REQUESTS; i++) {
                byte[] request = new byte[random.nextInt(300)];
                random.nextBytes(request);
                out.writeInt(request.length);
                out.write(request);
                out.flush();
                sum ^= in.readLong() + request.length;
            }
            out.writeInt(-1);
            out.flush();
            return sum + in.read();
        }
    }

    static void manyClients(ExecutorService executor) throws Exception {
        try (ServerSocket server = new ServerSocket(0, CLIENTS, loopback)) {
            executor.submit(() -> {
                for (int i = 0; i < CLIENTS; i++) {
                    Socket socket = server.accept();
                    executor.submit(() -> serve(socket));
                }
                return null;
            });
            List<Future<Long>> answers = new ArrayList<>();
            for (int i = 0; i < CLIENTS; i++) {
                int client = i;
                answers.add(executor.submit(() -> ask(server.getLocalPort(), client)));
            }
            System.gc();
            long hash = 0;
            for (Future<Long> answer : answers) hash = hash * 31 + answer.get();
            System.out.println("clients " + hash);
        }
    }

    /** Sends far more than the buffers hold: with one carrier, the writer has to give way to the reader. */
    static void stream(String name, ExecutorService executor, WritableByteChannel sink, ReadableByteChannel source) throws Exception {
        executor.submit(() -> {
            try (sink) {
                ByteBuffer buffer = ByteBuffer.allocateDirect(32_768);
                for (int block = 0; block < 150; block++) {
                    for (buffer.clear(); buffer.hasRemaining(); ) buffer.putLong(block * 0x9E3779B97F4A7C15L + buffer.position());
                    for (buffer.flip(); buffer.hasRemaining(); ) sink.write(buffer);
                }
            }
            return null;
        });
        System.out.println(name + " " + executor.submit(() -> {
            try (source) {
                CRC32 crc = new CRC32();
                ByteBuffer buffer = ByteBuffer.allocate(5_000);
                long total = 0;
                for (int count; (count = source.read(buffer.clear())) >= 0; total += count) crc.update(buffer.flip());
                return total + " bytes, crc " + crc.getValue();
            }
        }).get());
    }

    /** Blocks a virtual thread, checks that another one can still run, and wakes the first by closing or else by interrupting. */
    static void wake(String label, Action blocking, Closeable toClose) throws Exception {
        String[] outcome = {"returned"};
        Thread thread = Thread.startVirtualThread(() -> {
            try {
                blocking.run();
            } catch (Exception e) {
                outcome[0] = e.getClass().getSimpleName() + ", interrupted " + Thread.currentThread().isInterrupted();
            }
        });
        while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        Thread.startVirtualThread(() -> {}).join();
        if (toClose != null) toClose.close();
        else thread.interrupt();
        thread.join();
        System.out.println(label + ": " + outcome[0]);
    }

    public static void main(String[] args) throws Exception {
        loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
        InetSocketAddress anyPort = new InetSocketAddress(loopback, 0);
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor(); ServerSocketChannel listener = ServerSocketChannel.open().bind(anyPort)) {
            manyClients(executor);
            SocketChannel near = SocketChannel.open(listener.getLocalAddress());
            near.setOption(StandardSocketOptions.SO_SNDBUF, 65_536);
            stream("channel", executor, near, listener.accept());
            Pipe pipe = Pipe.open();
            stream("pipe", executor, pipe.sink(), pipe.source());

            try (ServerSocket server = new ServerSocket(0, 5, loopback); Socket quiet = new Socket(loopback, server.getLocalPort()); Socket peer = server.accept()) {
                quiet.setSoTimeout(20);
                try {
                    executor.submit(() -> quiet.getInputStream().read()).get();
                } catch (ExecutionException e) {
                    System.out.println("timed read: " + e.getCause().getClass().getSimpleName());
                }
                wake("interrupted read", () -> peer.getInputStream().read(), null);
                System.out.println("closed by the interrupt " + peer.isClosed());
                wake("closed accept", server::accept, server);
            }
            try (DatagramChannel receiver = DatagramChannel.open().bind(anyPort)) {
                wake("closed receive", () -> receiver.receive(ByteBuffer.allocate(8)), receiver);
            }
            wake("interrupted accept", listener::accept, null);
        }
    }
}
