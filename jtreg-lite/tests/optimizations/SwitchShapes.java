/*
 * @test
 * @summary Dense switches are tables, sparse ones searches; a dominant case is tested first; a chain of ifs is a switch unless its tests have effects.
 */
public class SwitchShapes {
    static int a, b, c, d, e, f, g, h;
    static int reads;

    // @jit nodes Switch = 1
    // @jit not nodes If
    static void dense(int key) {
        switch (key) {
            case 0 -> a++;
            case 1 -> b++;
            case 2 -> c++;
            case 3 -> d++;
            case 4 -> e++;
            case 5 -> f++;
            case 6 -> g++;
            default -> h++;
        }
    }

    // @jit not nodes Switch
    // @jit frequency If < 5
    static void sparse(int key) {
        switch (key) {
            case 0 -> a++;
            case 1000 -> b++;
            case 2000 -> c++;
            case 3000 -> d++;
            case 4000 -> e++;
            case 5000 -> f++;
            case 6000 -> g++;
            default -> h++;
        }
    }

    // @jit frequency If,Switch < 1.5
    static void dominant(int key) {
        switch (key) {
            case 0 -> a++;
            case 1000 -> b++;
            case 2000 -> c++;
            case 3000 -> d++;
            case 4000 -> e++;
            case 5000 -> f++;
            case 6000 -> g++;
            default -> h++;
        }
    }

    // @jit nodes Switch = 1 unless -XX:DisablePass=if-chains
    static void chain(int key) {
        if (key == 0) a++;
        else if (key == 1) b++;
        else if (key == 2) c++;
        else if (key == 3) d++;
        else if (key == 4) e++;
        else if (key == 5) f++;
        else if (key == 6) g++;
        else h++;
    }

    // @jit frequency If < 1.5 unless -XX:DisablePass=if-chains
    static void chainWithLikelyEnd(int key) {
        if (key == 0) a++;
        else if (key == 1000) b++;
        else if (key == 2000) c++;
        else if (key == 3000) d++;
        else if (key == 5000) e++;
        else h++;
    }

    static int read(int key) {
        reads += key;
        return key;
    }

    // @jit nodes If = 7
    // @jit not nodes Switch
    static void chainWithEffects(int key) {
        if (read(key) == 0) a++;
        else if (read(key) == 1) b++;
        else if (read(key) == 2) c++;
        else if (read(key) == 3) d++;
        else if (read(key) == 4) e++;
        else if (read(key) == 5) f++;
        else if (read(key) == 6) g++;
        else h++;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 20_000; i++) {
            int likely = i % 25 == 0 ? i / 25 % 8 * 1000 : 5000;
            dense(i % 8);
            sparse(i % 8 * 1000);
            dominant(likely);
            chain(i % 8);
            chainWithLikelyEnd(likely);
            chainWithEffects(i % 8);
        }
        for (int key : new int[] {Integer.MIN_VALUE, -1, 7, 999, 5001, Integer.MAX_VALUE}) {
            dense(key);
            sparse(key);
            dominant(key);
            chain(key);
            chainWithLikelyEnd(key);
        }
        System.out.println(a + " " + b + " " + c + " " + d + " " + e + " " + f + " " + g + " " + h + " " + reads);
    }
}
