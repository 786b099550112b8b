/*
 * @test
 * @summary The image's code was compiled when these methods had no overrides, and notices the program's.
 * @run main/othervm NewSubclasses
 */
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.util.*;

public class NewSubclasses {
    public static void main(String[] args) {
        System.out.println(filled(new ArrayDeque<>()) + " " + filled(new PriorityQueue<>()));
        System.out.println(filled(new ArrayDeque<>() {
            @Override
            public void addLast(String word) {
                addFirst(word);
            }
        }));
        System.out.println(filled(new PriorityQueue<>() {
            @Override
            public boolean offer(String word) {
                return super.offer(word + "!");
            }
        }));
        System.out.println(filled(new LinkedList<>() {
            @Override
            public boolean addAll(int index, Collection<? extends String> words) {
                return super.addAll(index, List.of("instead"));
            }
        }));
        BufferedReader shouting = new BufferedReader(new StringReader("one\ntwo")) {
            @Override
            public String readLine() throws IOException {
                String line = super.readLine();
                return line == null ? null : line + "!";
            }
        };
        System.out.println(shouting.lines().toList());
    }

    static Collection<String> filled(Collection<String> words) {
        words.add("b");
        words.addAll(List.of("a", "c"));
        return words;
    }
}
