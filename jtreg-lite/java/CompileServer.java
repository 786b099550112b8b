import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/**
 * Runs javac for each request on standard input, since a warm javac is twenty times as fast as a new one.
 * A request is the number of arguments, then the arguments; its answer is the exit code, then the messages.
 * Each of these ends with a zero byte.
 */
public class CompileServer {
    public static void main(String[] args) throws IOException {
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        for (String count = read(); !count.isEmpty(); count = read()) {
            List<String> arguments = new ArrayList<>();
            while (arguments.size() < Integer.parseInt(count)) {
                arguments.add(read());
            }
            StringWriter messages = new StringWriter();
            PrintWriter writer = new PrintWriter(messages);
            write(Integer.toString(javac.run(writer, writer, arguments.toArray(new String[0]))));
            write(messages.toString().replace('\0', ' '));
        }
    }

    static String read() throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (int next = System.in.read(); next > 0; next = System.in.read()) {
            text.write(next);
        }
        return text.toString(UTF_8);
    }

    static void write(String text) throws IOException {
        System.out.write(text.getBytes(UTF_8));
        System.out.write(0);
        System.out.flush();
    }
}
