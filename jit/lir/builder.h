// Appends instructions to a LIR graph. A constant belongs to no block and may be any input: the back end makes it an
// immediate, a memory operand or a register.
#pragma once

#include <initializer_list>

#include "jit/lir/lir.h"
#include "x64/runtime_function.h"

namespace minispot {
struct Selector;
}

namespace minispot::lir {

// A list of arguments, from braces or from any contiguous container.
struct Values : std::span<const Value> {
  using span::span;
  Values(std::initializer_list<Value> values) : span(values.begin(), values.size()) {}
};

// heap/card_table.h says which stores need none.
enum class Barrier : uint8_t { IfReference, None };

class Builder {
 public:
  // Makes the entry block, and starts it.
  explicit Builder(Graph& graph);

  Graph& graph() const { return graph_; }
  Arena& arena() const { return graph_.arena; }
  // For the instructions that follow; null if nobody will read it.
  void set_position(const SourcePosition* position) { position_ = position; }

  // Blocks.

  Block* new_block(double frequency);
  // Puts `block` next in the code, and appends to it from now on. The last block has ended.
  void start(Block* block);
  // Null after the end of a block. A call with a handler changes it.
  Block* current() const { return current_; }
  Value phi(Block* block, Type type);
  // Gives `phi` its input for the edges from `predecessor`, which has ended. Pass what `current()` was before its end.
  void set_phi_input(Value phi, Block* predecessor, Value input);

  // Leaves.

  // Int and Long take the number, Float and Double their bits. Ref, Pointer and vectors take 0.
  Value constant(Type type, int64_t bits);
  Value int_constant(int32_t value) { return constant(Type::Int, value); }
  Value long_constant(int64_t value) { return constant(Type::Long, value); }
  Value float_constant(float value);
  Value double_constant(double value);
  Value null_constant() { return constant(Type::Ref, 0); }
  Value metadata_constant(const void* low_pointer);
  // The object in a root slot, which lasts until the code is installed: HeapView::slot_of, or one in metadata.
  Value object_constant(const uint32_t* slot);
  // Loads a constant here, so that a loop finds it in a register. Under pressure it is loaded again, never spilled.
  Value materialize(Value constant);
  // Call once for each argument, in order, before any other instruction. OSR code has one Long: the interpreter's
  // frame.
  Value parameter(Type type);
  Value thread();  // a Long, which costs no register
  // The same for rbp. The method then has a frame of at least this size, which serves to reserve addresses.
  Value frame_pointer(int32_t least_frame_bytes);
  // For states only. The caller then fills `inputs`, one for each field of `shape`, whose span lives in the arena.
  // One value is one object, so all scopes of a state must name the same one. Cycles are allowed.
  Value scalar_object(const ScalarShape& shape);
  const State* state(const State& contents) { return arena().make<State>(contents); }

  // Arithmetic, with Java's meaning. The result has the type of `left`.

  // Add, Sub, Mul, Div, Min, Max: integers and floating point. The rest: integers.
  // An integer divisor is not zero; MIN_VALUE / -1 is handled. A shift's count is an Int, and is masked.
  Value binary(Op op, Value left, Value right);
  // Neg, Abs; Not, ReverseBits, ReverseBytes; Sqrt; Floor, Ceil, Rint. BitCount, LeadingZeros and TrailingZeros give an
  // Int.
  Value unary(Op op, Value input);
  Value multiply_add(Value a, Value b, Value addend);  // fused; the processor has FMA
  Value convert(Type to, Value input);                 // between Int, Long, Float and Double
  Value convert_half(Value input);                     // Float to the bits of half precision, or back; needs F16C
  Value zero_extend(Value input);                      // Int to Long; free
  Value narrow(BasicType to, Value input);             // i2b, i2c, i2s
  Value reinterpret(Type to, Value input);             // the same bits: Int, Float and Ref; Long, Double and Pointer
  Value decode(Value ref);
  Value address_of(const Address& address, Type type = Type::Long);

  // Tests, which give the Int 0 or 1.

  Value compare(Condition condition, Value left, Value right);
  Value overflows(Op add_sub_or_mul, Value left, Value right);
  Value is_subtype(Value subclass, Value superclass);  // two class pointers; quickest when the second is a constant
  // lcmp, fcmp and dcmp: -1, 0 or 1, and `if_unordered` for NaN.
  Value three_way_compare(Value left, Value right, int if_unordered = -1);
  // Wherever a `test` is taken, any Int will do, and means "is not zero".
  Value select(Value test, Value if_true, Value if_false);

  // Vectors. `supports_vector` in jit/vector_support.h says which operations exist.

  // Add, Sub, Mul, MulLowInts, Div, Min, Max, And, Or, Xor; and Shl, Shr, UnsignedShr by an Int or by lanes, already
  // masked for the lane.
  Value vector_binary(Op op, BasicType lane, Value left, Value right);
  Value vector_unary(Op op, BasicType lane, Value input);  // Neg, Not, Abs, Sqrt
  Value vector_multiply_add(BasicType lane, Value a, Value b, Value addend);
  Value blend(Value mask, Value if_set, Value if_clear);
  Value broadcast(Type vector, BasicType lane, Value scalar);
  Value lane_numbers(Type vector, BasicType lane);  // 0, 1, 2...; integer lanes
  // All ones where it holds. Equal and Less, signed; for floating point also LessEqual, and all are false for NaN.
  Value vector_compare(Condition condition, BasicType lane, Value left, Value right);
  Value add_in_order(BasicType lane, Value scalar, Value vector);  // Float or Double: ((scalar + v[0]) + v[1]) + ...
  Value reduce(Op op, BasicType lane, Value vector);  // Int or Long lanes: Add, Mul, Min, Max, And, Or, Xor
  // Converts the low lanes of `input`, as many as fit both it and `vector`, with the meaning of Java's casts.
  // Floats and doubles can also become ints, but then NaN and all that is out of range give MIN_VALUE.
  Value convert_lanes(Type vector, BasicType to, BasicType from, Value input);
  // `bytes` may be less than the vector's size (4, 8, 16 or 32), to reach just its low lanes.
  Value load_vector(Type vector, const Address& address, int bytes = 0);
  void store_vector(const Address& address, Value vector, int bytes = 0);
  // These five need AVX2, and take at most 256 bits.
  Value permute(BasicType lane, Value vector, Value indices);  // Int lanes anywhere, or Byte lanes within each 16
  Value first_lane(BasicType lane, Value vector);              // Int or Long
  Value lane_signs(BasicType lane, Value vector);              // Byte, Int or Long lanes: their highest bits, as an Int
  // Lanes of 4 or 8 bytes. Those outside the mask touch no memory, and load as zero.
  Value load_masked(BasicType lane, const Address& address, Value mask);
  void store_masked(BasicType lane, const Address& address, Value mask, Value vector);

  // Memory. A volatile load is a plain load then compiler_fence; a volatile store is followed by full_fence.

  Value load(BasicType element, const Address& address);
  Value load_class(Value object);
  Value load_length(Value array);
  // Whatever writes a reference brings the collector's barrier with it.
  void store(BasicType element, const Address& address, Value value, Barrier barrier = Barrier::IfReference);
  // At most kFewBytes, between two Longs, with no branch on their number. The ranges may overlap. It needs AVX-512.
  void copy_few_bytes(Value to, Value from, Value count);
  void mark_card(const Address& address);                    // for a reference that has been copied there
  void increment(const Address& counter, int32_t step = 1);  // an int; not atomic
  Value compare_and_swap(BasicType element, const Address& address, Value expected, Value value);      // 0 or 1
  Value compare_and_exchange(BasicType element, const Address& address, Value expected, Value value);  // the old value
  Value exchange(BasicType element, const Address& address, Value value);
  Value fetch_and_add(BasicType element, const Address& address, Value step);
  void full_fence();
  void compiler_fence();
  void pause();
  void keep_alive(Value value);

  // Checks. Their exits are out of line, and cost the straight path no spill.

  void exit_if(Value test, const Exit& exit, const State* state);
  void exit_unless(Value test, const Exit& exit, const State* state);
  // Costs nothing if the block's next memory access goes through `object`. For an explicit check use exit_if.
  void null_check(Value object, const Exit& exit, const State* state);
  void poll(const State* state);

  // What may throw takes a `handler`, or null to let exceptions leave the frame. With one, the block ends after the
  // instruction and a new one starts. A handler block has only that one predecessor, and begins with caught_exception.
  // The slow paths of allocation and locking save all registers.

  Value caught_exception();
  // `klass` is initialized. New objects are zeroed.
  Value new_instance(Class* klass, const State* state, Block* handler = nullptr);
  // Throws NegativeArraySizeException itself.
  Value new_array(Class* array_class, Value length, const State* state, Block* handler = nullptr);
  Value new_array_of_class(Value array_class, Value length, const State* state);  // the class is a Long
  // For a result of these two, if its elements are all written before any safepoint or exit.
  static void leave_elements_unset(Value new_array) { new_array->detail = 1; }
  Value new_multi_array(Class* array_class, std::span<const Value> lengths, const State* state,
                        Block* handler = nullptr);
  // `object` is a Ref and not null.
  void lock(Value object, const State* state);
  void unlock(Value object);  // the frame holds that lock, so this cannot throw

  // The Method* that an object of `klass` runs for a vtable index, or for an interface's selector.
  Value find_virtual(Value klass, int vtable_index);
  Value find_interface(Value klass, const Selector& selector);
  // Arguments are Int, Long, Ref, Float or Double, the receiver first.
  Value call_direct(Method* callee, Type result, std::span<const Value> arguments, const State* state,
                    Block* handler = nullptr);
  Value call_method(Value callee, Type result, std::span<const Value> arguments, const State* state,
                    Block* handler = nullptr);
  // The thread is passed without being listed.
  Value call_runtime(RuntimeFunction function, Type result, Values arguments, const State* state,
                     Block* handler = nullptr);
  // A C function or a stub with the C convention and only register arguments, which reaches no safepoint.
  Value call_leaf(const void* target, Type result, Values arguments);
  // Throws `fault`, for a method that may catch it. Ends the block.
  void raise(const Exit& fault, const State* state, Block* handler);

  // Profiling, as runtime/code/profile.h describes it.

  void count_invocation(const void* countdown, const State* state);
  void count_back_edge(const void* countdown, const State* state);  // also polls; `state` re-executes the target
  void profile_type(const void* site, Value object, bool may_be_null);
  void profile_seen_type(const void* site, Value object);

  // Ends of blocks.

  void jump(Block* target);
  void branch(Value test, Block* if_true, Block* if_false);
  // `index` is known to be in range. Targets may repeat, and each distinct one gets one edge.
  void table_switch(Value index, std::span<Block* const> targets);
  void return_value(Value result);  // null for void
  // Throws at a site with no handler, so the unwinder deoptimizes or unlocks as debug_info.h says. Not null.
  void throw_exception(Value exception, const State* state);
  void unwind(Value exception);  // pops the frame, whose monitors are unlocked, and throws in the caller
  void leave(const Exit& exit, const State* state);
  void unreachable();

 private:
  Instruction* append(Op op, Type type, std::initializer_list<Value> inputs);
  Instruction* append(Op op, Type type, std::span<const Value> inputs);
  void add_barrier(BasicType element, const Address& address, Value stored);
  Instruction* access(Op op, Type type, BasicType element, const Address& address, std::initializer_list<Value> rest);
  Value make_address(Address address);
  Value as_test(Value test);
  Value negation_of(Value test);
  Value may_throw(Instruction* instruction, const State* state, Block* handler);
  void end(Instruction* last, std::initializer_list<Block*> successors);

  Graph& graph_;
  Block* current_ = nullptr;
  const SourcePosition* position_ = nullptr;
  ArgumentLocations parameters_;
};

}  // namespace minispot::lir
