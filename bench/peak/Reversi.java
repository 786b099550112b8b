/** Alpha-beta search on bitboards: long arithmetic, bit counts, and a small record in every recursive call. */
public class Reversi {
    static final long INNER_COLUMNS = 0x7e7e7e7e7e7e7e7eL;
    static final long CORNERS = 0x8100000000000081L;
    static final int[] DIRECTIONS = {1, -1, 7, -7, 8, -8, 9, -9};

    record Board(long own, long other) {
        static long shift(long squares, int direction) {
            return direction > 0 ? squares << direction : squares >>> -direction;
        }

        /** The other side's discs that follow `from` without a gap. */
        long run(long from, int direction) {
            long passable = Math.abs(direction) == 8 ? other : other & INNER_COLUMNS;
            long run = shift(from, direction) & passable;
            for (int i = 0; i < 5; i++) {
                run |= shift(run, direction) & passable;
            }
            return run;
        }

        long moves() {
            long moves = 0;
            for (int direction : DIRECTIONS) {
                moves |= shift(run(own, direction), direction);
            }
            return moves & ~(own | other);
        }

        Board after(long move) {
            long flipped = 0;
            for (int direction : DIRECTIONS) {
                long run = run(move, direction);
                if ((shift(run, direction) & own) != 0) {
                    flipped |= run;
                }
            }
            return new Board(other ^ flipped, own | flipped | move);
        }

        int score() {
            return Long.bitCount(moves()) + 20 * (Long.bitCount(own & CORNERS) - Long.bitCount(other & CORNERS));
        }
    }

    static int search(Board board, int depth, int alpha, int beta) {
        long moves = depth == 0 ? 0 : board.moves();
        if (moves == 0) {
            return board.score();
        }
        for (; moves != 0 && alpha < beta; moves &= moves - 1) {
            alpha = Math.max(alpha, -search(board.after(Long.lowestOneBit(moves)), depth - 1, -beta, -alpha));
        }
        return alpha;
    }

    static long round() {
        Board board = new Board(0x0000000810000000L, 0x0000001008000000L);
        long sum = 0;
        for (int turn = 0; turn < 24 && board.moves() != 0; turn++) {
            sum = sum * 31 + search(board, 7, -1_000, 1_000);
            board = board.after(turn % 2 == 0 ? Long.highestOneBit(board.moves()) : Long.lowestOneBit(board.moves()));
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, Reversi::round);
    }
}
