/** One method for each kind of answer that explain_test.py expects. */
public class Story {
    static final String MARKUP = "</script><b id=bold><!--";

    static final class Note {
        final int number;
        final String text;

        Note(int number, String text) {
            this.number = number;
            this.text = text;
        }
    }

    static Note kept;

    static int rarely(int number) {
        Note note = new Note(number, MARKUP);
        if (number < 0) {
            kept = note;
        }
        return note.number * 1234;
    }

    static void always(int number) {
        Note escaping = new Note(number, null);
        kept = escaping;
    }

    static void caller(int number) {
        rarely(number);
        always(number);
    }

    static void cold() {}

    public static void main(String[] args) {
        for (int i = 0; i < 20_000; i++) caller(i);
        caller(-7);
        for (int i = 0; i < 3; i++) cold();
        System.out.println("done");
    }
}
