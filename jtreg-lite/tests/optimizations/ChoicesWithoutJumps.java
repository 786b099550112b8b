/*
 * @test
 * @summary A set of keys is a mask, a search of a tree chooses its child by a conditional move, and ASCII changes case by arithmetic.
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
        }
        System.out.println(sum);
        for (int base : new int[] {0, 1 << 16, Integer.MIN_VALUE}) {
            for (int key = base - 300; key != base + 300; key++)
                sum = sum * 31 + countVowel(key, 0) + 2 * rareKeys(key) + (wideSet(key) ? 5 : 0);
        }
        for (char c = 0; c < 300; c++) sum = sum * 31 + raise("a" + c).hashCode() + changeCase(c);
        System.out.println(sum);
    }
}
