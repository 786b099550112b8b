import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A stack machine with one big switch in a loop: table dispatch, range checks and register pressure. */
public class BytecodeVm {
    static final int RUNS = 1_800;

    static final int PUSH = 0, GET = 1, SET = 2, LOAD = 3, STORE = 4, DUP = 5, ADD = 6, SUB = 7, MUL = 8, AND = 9,
            XOR = 10, SHR = 11, JUMP = 12, IF_LESS = 13, IF_ZERO = 14, CALL = 15, RETURN = 16, HALT = 17;

    static final List<String> MNEMONICS = List.of("push", "get", "set", "load", "store", "dup", "add", "sub", "mul",
            "and", "xor", "shr", "jump", "ifless", "ifzero", "call", "return", "halt");

    /** Insertion-sorts 48 pseudo-random numbers and hashes them. Registers: 0 seed, 1 i, 2 j, 3 item, 4 hash. */
    static final int[] PROGRAM = assemble("""
            push 0 set 1
            next:   call random set 3  get 1 set 2
            shift:  get 2 ifzero place
                    get 2 push 1 sub load  get 3 ifless place
                    get 2 push 1 sub load  get 2 store
                    get 2 push 1 sub set 2  jump shift
            place:  get 3 get 2 store
                    get 1 push 1 add dup set 1  push 48 ifless next
                    push 0 set 4
            fold:   get 1 push 1 sub set 1
                    get 4 push 33 mul  get 1 load xor set 4
                    push 0 get 1 ifless fold
                    get 4 halt
            random: get 0 push 69069 mul push 1 add dup set 0
                    push 12 shr push 4095 and return
            """);

    static int[] assemble(String source) {
        Map<String, Integer> symbols = new HashMap<>();
        for (String mnemonic : MNEMONICS) {
            symbols.put(mnemonic, symbols.size());
        }
        List<String> words = new ArrayList<>();
        for (String word : source.strip().split("\\s+")) {
            if (word.endsWith(":")) {
                symbols.put(word.substring(0, word.length() - 1), words.size());
            } else {
                words.add(word);
            }
        }
        int[] code = new int[words.size()];
        for (int i = 0; i < code.length; i++) {
            String word = words.get(i);
            code[i] = symbols.containsKey(word) ? symbols.get(word) : Integer.parseInt(word);
        }
        return code;
    }

    static final class Machine {
        final int[] registers = new int[8];
        final int[] memory = new int[64];
        final int[] stack = new int[16];
        final int[] returns = new int[4];

        int run(int[] code, int argument) {
            registers[0] = argument;
            int pc = 0;
            int top = -1;
            int depth = 0;
            while (true) {
                switch (code[pc++]) {
                    case PUSH -> stack[++top] = code[pc++];
                    case GET -> stack[++top] = registers[code[pc++]];
                    case SET -> registers[code[pc++]] = stack[top--];
                    case LOAD -> stack[top] = memory[stack[top]];
                    case STORE -> memory[stack[top--]] = stack[top--];
                    case DUP -> stack[++top] = stack[top - 1];
                    case ADD -> stack[--top] += stack[top + 1];
                    case SUB -> stack[--top] -= stack[top + 1];
                    case MUL -> stack[--top] *= stack[top + 1];
                    case AND -> stack[--top] &= stack[top + 1];
                    case XOR -> stack[--top] ^= stack[top + 1];
                    case SHR -> stack[--top] >>>= stack[top + 1];
                    case JUMP -> pc = code[pc];
                    case IF_LESS -> {
                        pc = stack[top - 1] < stack[top] ? code[pc] : pc + 1;
                        top -= 2;
                    }
                    case IF_ZERO -> pc = stack[top--] == 0 ? code[pc] : pc + 1;
                    case CALL -> {
                        returns[depth++] = pc + 1;
                        pc = code[pc];
                    }
                    case RETURN -> pc = returns[--depth];
                    case HALT -> {
                        return stack[top];
                    }
                    default -> throw new IllegalStateException("bad opcode at " + (pc - 1));
                }
            }
        }
    }

    static long round() {
        Machine machine = new Machine();
        long sum = 0;
        for (int i = 0; i < RUNS; i++) {
            sum = sum * 31 + machine.run(PROGRAM, i);
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, BytecodeVm::round);
    }
}
