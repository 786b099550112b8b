/*
 * @test
 * @summary A set of keys is a mask, a search of a tree chooses its child by a conditional move, and Latin-1 changes case by arithmetic.
 */
import java.util.Locale;
import java.util.Random;

public class ChoicesWithoutJumps {
    // @jit not nodes If,Switch unless -XX:DisablePass=if-chains
    static int countVowel(int c, int count) {
        if (c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u') count++;
        return count;
    }

    // @jit frequency If < 1.3
    static int rareKeys(int key) {
        return switch (key) {
            case -31 -> 1;
            case -2, -1, 0 -> 2;
            case 17, 31 -> 3;
            default -> key;
        };
    }

    // The keys are one too far apart for a mask.
    // @jit tier 4
    static boolean wideSet(int key) {
        return switch (key) {
            case 100, 120, 163 -> true;
            default -> false;
        };
    }

    // @jit not nodes If unless -XX:DisablePass=if-chains
    // @jit assembly "adc"
    static long countDigit(int c, long count) { return count + ('0' <= c && c <= '9' ? 1 : 0); }

    // @jit nodes If = 1 unless -XX:DisablePass=if-chains
    static int outside(int key) { return key > 40 || key < -7 ? key / 3 : 1000 / (key + 8); }

    // Only the commonest case is compared with.
    // @jit nodes Switch
    // @jit assembly ", 0x5" = 1
    static int dispatch(int key) {
        return switch (key) {
            case 0 -> 11;
            case 1 -> 22;
            case 2 -> 35;
            case 3 -> 47;
            case 4 -> 53;
            case 5 -> 69;
            case 6 -> 71;
            default -> key;
        };
    }

    static class Tree {
        final int key;
        Tree left, right;

        Tree(int from, int end) {
            key = (from + end) / 2;
            if (from < key) left = new Tree(from, key);
            if (key + 1 < end) right = new Tree(key + 1, end);
        }
    }

    // @jit nodes Select = 1 unless -XX:DisablePass=selects
    static Tree find(Tree tree, int key) {
        while (tree != null) {
            int order = Integer.compare(key, tree.key);
            if (order < 0) tree = tree.left;
            else if (order > 0) tree = tree.right;
            else break;
        }
        return tree;
    }

    // Neither load is safe before its test.
    // @jit not nodes Select
    static int keyOf(Tree one, Tree other) { return one != null ? one.key : other.key; }

    // @jit inlined CharacterDataLatin1::toUpperCaseEx "intrinsic" unless -XX:DisablePass=intrinsics
    // @jit deoptimized intrinsic
    static String raise(String text) { return text.toUpperCase(Locale.ROOT); }

    // @jit inlined CharacterDataLatin1::toLowerCase "intrinsic"
    static int changeCase(int c) { return Character.toLowerCase(c) << 16 | Character.toUpperCase(c); }

    public static void main(String[] args) {
        Random random = new Random(1);
        Tree tree = new Tree(0, 255);
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum = sum * 31 + countVowel('a' + i % 26, i) + rareKeys(i % 200 - 100) + (wideSet(i % 200) ? 1 : 0);
            Tree found = find(tree, random.nextInt(300) - 20);
            sum += found == null ? -1 : found.key;
            sum += i % 2 == 0 ? keyOf(tree, null) : keyOf(null, tree);
            sum += raise("a" + (char) (i % 128)).hashCode() + changeCase(i % 128);
            sum = countDigit(i % 128, sum) + outside(i % 128 - 50) + dispatch(i % 2 == 0 ? 5 : i / 2 % 8);
        }
        System.out.println(sum);
        for (int base : new int[] {0, 1 << 16, Integer.MIN_VALUE}) {
            for (int key = base - 300; key != base + 300; key++)
                sum = sum * 31 + countVowel(key, 0) + 2 * rareKeys(key) + (wideSet(key) ? 5 : 0) + countDigit(key, 0) + outside(key) + dispatch(key);
        }
        // The three letters that end the bet come last.
        for (char c = 0; c < 256; c++) sum = sum * 31 + ("\u00b5\u00df\u00ff".indexOf(c) < 0 ? raise("a" + c).hashCode() + changeCase(c) : 0);
        for (char c = 0; c < 300; c++) sum = sum * 31 + raise("a" + c).hashCode() + changeCase(c);
        System.out.println(sum);
    }
}
