/** Builds and drops binary trees while a forest of older ones is slowly replaced: allocation and collection. */
public class BinaryTrees {
    static final int FOREST_SIZE = 32;
    static final int FOREST_DEPTH = 12;
    static final int GENERATIONS = 160;
    static final int NODES_PER_DEPTH = 1 << 15;

    static final class Tree {
        final Tree left;
        final Tree right;
        final int label;

        Tree(Tree left, Tree right, int label) {
            this.left = left;
            this.right = right;
            this.label = label;
        }

        static Tree grow(int depth, int label) {
            if (depth == 0) {
                return new Tree(null, null, label);
            }
            return new Tree(grow(depth - 1, 2 * label), grow(depth - 1, 2 * label + 1), label);
        }

        long total() {
            return left == null ? label : label + left.total() + right.total();
        }
    }

    static long churn(int depth) {
        long sum = 0;
        int trees = NODES_PER_DEPTH >> (depth + 1);
        for (int i = 0; i < trees; i++) {
            sum += Tree.grow(depth, i).total();
        }
        return sum;
    }

    static long round() {
        Tree[] forest = new Tree[FOREST_SIZE];
        long sum = 0;
        for (int generation = 0; generation < GENERATIONS; generation++) {
            forest[generation % FOREST_SIZE] = Tree.grow(FOREST_DEPTH, generation);
            for (int depth = 4; depth <= 13; depth += 3) {
                sum = sum * 31 + churn(depth);
            }
        }
        for (Tree tree : forest) {
            sum = sum * 31 + tree.total();
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, BinaryTrees::round);
    }
}
