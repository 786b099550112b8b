/*
 * @test
 * @summary Java agents start in each of their ways, change classes as they load, and add to the loaders' paths.
 * @library ../lib
 * @build Renamer
 * @run main/othervm JavaAgents
 */
import java.io.*;
import java.nio.file.*;
import java.util.List;
import java.util.jar.*;

public class JavaAgents {
    public static void main(String[] args) throws Exception {
        jar("plain.jar", "Premain-Class: Renamer");
        jar("capable.jar", "Premain-Class: Renamer\nCan-Retransform-Classes: true");
        jar("launched.jar", "Launcher-Agent-Class: Renamer\nMain-Class: Greeter", "Renamer", "Greeter", "Motto", "Extra");
        jar("extra.jar", "", "Extra");
        jar("nameless.jar", "");
        Files.writeString(Path.of("torn.jar"), "no jar at all");

        // An agent that can retransform comes after those that cannot, whatever the order of the options.
        show(ChildVm.run("-javaagent:capable.jar=second>third.", "-javaagent:plain.jar=first.>second", "Greeter"));
        show(ChildVm.run("--limit-modules", "java.base", "-javaagent:plain.jar=first.>second", "Greeter"));
        show(ChildVm.run("-jar", "launched.jar"));
        ProcessBuilder command = ChildVm.command(ChildVm.LAUNCHER, "Greeter");
        command.environment().put("JAVA_TOOL_OPTIONS", "-javaagent:plain.jar=first.>chosen");
        show(ChildVm.resultOf(command.start()));
        for (String broken : new String[] {"missing.jar", "torn.jar", "nameless.jar"}) {
            ChildVm.Result result = ChildVm.run("-javaagent:" + broken, "Greeter");
            System.out.println(result.output().lines().sorted().toList() + " exit code " + result.exitCode());
        }
        command = ChildVm.command(ChildVm.LAUNCHER, "-javaagent:plain.jar=unreadable", "Greeter");
        command.command().addAll(0, List.of("prlimit", "--core=0"));
        ChildVm.Result thrown = ChildVm.resultOf(command.start());
        thrown.require("ArrayIndexOutOfBoundsException").require("FATAL ERROR in native method: processing of -javaagent failed");
        System.out.println(thrown.output().contains("crashed") + " " + thrown.exitCode());
    }

    static void show(ChildVm.Result result) {
        // HotSpot warns that a longer boot class path limits its own archive.
        result.requireSuccess().output().lines().filter(line -> !line.contains("Sharing is only")).forEach(System.out::println);
    }

    static void jar(String name, String attributes, String... classes) throws IOException {
        Manifest manifest = new Manifest(new ByteArrayInputStream(("Manifest-Version: 1.0\n" + attributes + "\n").getBytes()));
        try (JarOutputStream jar = new JarOutputStream(new FileOutputStream(name), manifest)) {
            for (String each : classes) {
                jar.putNextEntry(new JarEntry(each + ".class"));
                JavaAgents.class.getResourceAsStream(each + ".class").transferTo(jar);
            }
        }
    }
}

class Motto {
    static String text() { return "first."; }
}

class Extra {}

class Greeter {
    public static void main(String[] args) throws Exception {
        System.out.println(Motto.text());
        System.out.println(new java.util.concurrent.Phaser(3).toString().replaceAll(".*\\[", "["));
        System.out.println(Class.forName("Extra").getClassLoader());
    }
}
