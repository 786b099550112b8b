/** Makes an array whose class the compiler cannot know. */
public class Reflective {
    static Object kept;

    static void make(Class<?> type) {
        kept = java.lang.reflect.Array.newInstance(type, 3);
    }

    public static void main(String[] args) {
        for (int i = 0; i < 30_000; i++) make(i % 2 == 0 ? String.class : Integer.class);
    }
}
