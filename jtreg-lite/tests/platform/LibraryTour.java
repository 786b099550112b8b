/*
 * @test
 * @summary The JDK's larger modules work: XML, imaging, logging, HTTP on loopback, RMI, scripting of tools and jshell.
 * @requires vm.compMode != "Xint"
 * @run main/othervm/timeout=300 -Djava.awt.headless=true -Djava.rmi.server.hostname=127.0.0.1 LibraryTour
 */
import com.sun.net.httpserver.HttpServer;
import java.awt.image.BufferedImage;
import java.io.*;
import java.net.*;
import java.net.http.*;
import java.nio.file.*;
import java.rmi.*;
import java.rmi.server.*;
import java.util.*;
import java.util.spi.ToolProvider;
import javax.xml.transform.*;
import javax.xml.transform.stream.*;

public class LibraryTour {
    public interface Adder extends Remote { int add(int left, int right) throws RemoteException; }

    // XSLT is compiled to old class files, without stack maps.
    static void xml() throws Exception {
        String sheet = """
                <xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"><xsl:output method="text"/>
                <xsl:template match="/"><xsl:for-each select="//n"><xsl:sort data-type="number"/><xsl:value-of select=". * 2"/>;</xsl:for-each></xsl:template>
                </xsl:stylesheet>""";
        StringWriter out = new StringWriter();
        TransformerFactory.newInstance().newTransformer(new StreamSource(new StringReader(sheet))).transform(new StreamSource(new StringReader("<a><n>10</n><n>9</n></a>")), new StreamResult(out));
        System.out.println(out);
    }

    static void imaging() throws Exception {
        BufferedImage image = new BufferedImage(40, 30, BufferedImage.TYPE_INT_RGB);
        java.awt.Graphics2D pen = image.createGraphics();
        pen.setRenderingHint(java.awt.RenderingHints.KEY_ANTIALIASING, java.awt.RenderingHints.VALUE_ANTIALIAS_ON);
        pen.setColor(java.awt.Color.ORANGE);
        pen.fillOval(3, 3, 30, 20);
        ByteArrayOutputStream png = new ByteArrayOutputStream();
        javax.imageio.ImageIO.write(image, "png", png);
        System.out.println(Arrays.hashCode(javax.imageio.ImageIO.read(new ByteArrayInputStream(png.toByteArray())).getRGB(0, 0, 40, 30, null, 0, 40)));
    }

    static void logging() {
        java.util.logging.Logger logger = java.util.logging.Logger.getAnonymousLogger();
        logger.setUseParentHandlers(false);
        logger.setFilter(record -> System.out.printf("%s from %s.%s%n", record.getMessage(), record.getSourceClassName(), record.getSourceMethodName()) == null);
        logger.info("logged");
    }

    static void http() throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            byte[] body = exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(200, 0);
            try (OutputStream out = exchange.getResponseBody()) { out.write(body); }
        });
        server.start();
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/")).POST(HttpRequest.BodyPublishers.ofString("echo")).build();
        System.out.println(HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build().send(request, HttpResponse.BodyHandlers.ofString()).body());
        server.stop(0);
    }

    static void rmi() throws Exception {
        Adder adder = Integer::sum;
        Adder stub = (Adder) UnicastRemoteObject.exportObject(adder, 0, null, port -> new ServerSocket(port, 0, InetAddress.getLoopbackAddress()));
        System.out.println(stub.add(20, 22));
        UnicastRemoteObject.unexportObject(adder, true);
    }

    static void tools() throws Exception {
        Files.writeString(Path.of("Sample.java"), "public record Sample(java.sql.Date day) {}");
        for (String command : List.of("javac Sample.java", "jar cf sample.jar Sample.class", "jar tf sample.jar", "javap -cp sample.jar Sample", "jdeps -s sample.jar")) {
            String[] words = command.split(" ");
            System.out.println(words[0] + " " + ToolProvider.findFirst(words[0]).get().run(System.out, System.out, Arrays.copyOfRange(words, 1, words.length)));
        }
    }

    static void shell() {
        try (jdk.jshell.JShell shell = jdk.jshell.JShell.builder().executionEngine("local").build()) {
            shell.eval("int square(int x) { return x * x; }");
            System.out.println(shell.eval("square(12)").get(0).value());
        }
    }

    public static void main(String[] args) throws Exception {
        xml();
        imaging();
        logging();
        http();
        rmi();
        tools();
        shell();
    }
}
