/*
 * @test
 * @summary The attach socket is its user's alone, outlasts bad and slow clients, and obeys its flags.
 * @key no-compare
 * @requires vm.flagless
 * @library /lib
 * @run main/othervm AttachSocket
 */
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

public class AttachSocket {
    static void knock(RunningVm vm) throws Exception {
        Files.writeString(Path.of(".attach_pid" + vm.id), "");
        new ProcessBuilder("sh", "-c", "kill -QUIT " + vm.id).start().waitFor();
    }

    static void open(RunningVm vm) throws Exception {
        knock(vm);
        RunningVm.await("the socket", () -> Files.exists(vm.socket()));
    }

    /** A | stands for a NUL. */
    static SocketChannel send(RunningVm vm, String request) throws IOException {
        SocketChannel socket = SocketChannel.open(UnixDomainSocketAddress.of(vm.socket()));
        socket.write(ByteBuffer.wrap(request.replace('|', '\0').getBytes(StandardCharsets.UTF_8)));
        return socket;
    }

    static String answer(SocketChannel socket) throws IOException {
        try (socket) {
            socket.shutdownOutput();
            return new String(Channels.newInputStream(socket).readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    static void expect(RunningVm vm, String request, String wanted) throws IOException {
        String answer = answer(send(vm, request));
        ChildVm.check(answer.equals(wanted), request + " got " + answer);
    }

    static void requireService(RunningVm vm) throws IOException { expect(vm, "1|printflag|Inline|||", "0\n-XX:+Inline\n"); }

    static void badRequests(RunningVm vm) throws Exception {
        expect(vm, "7|threaddump||||", "101\n");
        expect(vm, "1|dance||||", "-1\nOperation dance not recognized!");
        expect(vm, "1|dumpheap||||", "-1\nNo dump file specified\n");
        expect(vm, "1|inspectheap|-some|||", "-1\nInvalid argument to inspectheap operation: -some\n");
        expect(vm, "2|17|printflag|Inline|", "0\n-XX:+Inline\n");
        for (String request : new String[] {"", "1|jcmd|help", "1|" + "x".repeat(17) + "||||", "1|jcmd|" + "x".repeat(1025) + "|||",
                                            "2|0|", "2|-4|jcmd|", "2|4|jcmd|", "2|9999999999|", "1".repeat(100)}) {
            expect(vm, request, "");
        }
    }

    static void slowClients(RunningVm vm) throws Exception {
        try (SocketChannel silent = send(vm, "");
             SocketChannel deaf = send(vm, "1|jcmd|" + "VM.flags -all\n".repeat(70) + "|||");
             SocketChannel halting = send(vm, "1|printflag|In")) {
            send(vm, "1|threaddump||||").close();
            requireService(vm);
            halting.write(ByteBuffer.wrap("line\0\0\0".getBytes(StandardCharsets.UTF_8)));
            ChildVm.check(answer(halting).equals("0\n-XX:+Inline\n"), "a request in two parts failed");
            ChildVm.check(answer(deaf).split("Global flags").length == 71, "a long answer was cut");
        }
    }

    public static void main(String[] args) throws Exception {
        try (RunningVm vm = new RunningVm("RunningVm")) {
            vm.awaitCounters();
            ChildVm.check(!Files.exists(vm.socket()), "nobody asked for the socket");
            open(vm);
            ChildVm.check(PosixFilePermissions.toString(Files.getPosixFilePermissions(vm.socket())).equals("rw-------"), "others may connect");
            badRequests(vm);
            slowClients(vm);
            Files.delete(vm.socket());
            open(vm);
            requireService(vm);
        }
        for (String flag : new String[] {"-XX:+StartAttachListener", "-Xrs"}) {
            try (RunningVm vm = new RunningVm(flag, "RunningVm")) {
                requireService(vm);
            }
        }
        try (RunningVm vm = new RunningVm("-XX:+DisableAttachMechanism", "-XX:+StartAttachListener", "RunningVm")) {
            knock(vm);
            vm.readUntil("Full thread dump");
            ChildVm.check(!Files.exists(vm.socket()), "there is a socket");
        }
    }
}
