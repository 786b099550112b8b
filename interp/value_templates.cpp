// The templates that only move values: constants, locals, and shuffles of the operand stack.
#include <bit>

#include "interp/runtime.h"
#include "interp/templates.h"
#include "runtime/classes/class.h"

namespace minispot::interp {
namespace {

// The order of the five variants of a load or a store.
constexpr BasicType kLocalTypes[] = {BasicType::Int, BasicType::Long, BasicType::Float, BasicType::Double,
                                     BasicType::Reference};
constexpr int kShortFormCount = 4;  // iload_0 to iload_3

// iinc, index, increment
constexpr int kIncrementOffset = 2;
// wide, opcode, index (2 bytes), and for iinc the increment (2 bytes)
constexpr int kWideIndexOffset = 2;
constexpr int kWideIncrementOffset = 4;
constexpr int kWideLength = 4;
constexpr int kWideIncrementLength = 6;

constexpr Reg64 kLocalIndex = to_register(Gpr::Rcx);
constexpr Reg64 kIncrement = to_register(Gpr::Rdx);

class ValueTemplates : public Templates {
 public:
  void generate() {
    constants();
    ldc(Bytecode::ldc);
    ldc(Bytecode::ldc_w);
    ldc2_w();
    loads_and_stores(Bytecode::iload, Bytecode::istore, 1, [&] { return named_local(); });
    for (int i = 0; i < kShortFormCount; i++) {
      loads_and_stores(Bytecode::iload_0 + i, Bytecode::istore_0 + i, kShortFormCount, [&] { return local(i); });
    }
    iinc();
    wide();
    shuffles();
    install_templates("interpreter: values");
  }

 private:
  void constant(Bytecode op, Top output, uint64_t bits) {
    define(op, Top::Empty, output, [&] { mov(kTop, bits); });
  }

  void constants() {
    define(Bytecode::nop, Top::Empty, Top::Empty, [] {});
    constant(Bytecode::aconst_null, Top::Word, 0);
    for (int i = -1; i <= 5; i++) constant(Bytecode::iconst_0 + i, Top::Word, static_cast<uint32_t>(i));
    for (int i = 0; i <= 1; i++) constant(Bytecode::lconst_0 + i, Top::Wide, i);
    for (int i = 0; i <= 2; i++) constant(Bytecode::fconst_0 + i, Top::Word, std::bit_cast<uint32_t>(1.0F * i));
    for (int i = 0; i <= 1; i++) constant(Bytecode::dconst_0 + i, Top::Wide, std::bit_cast<uint64_t>(1.0 * i));
    define(Bytecode::bipush, Top::Empty, Top::Word, [&] { movsx(kTop32, byte_operand()); });
    define(Bytecode::sipush, Top::Empty, Top::Word, [&] {
      load_unsigned_operand(kTop32);
      cwde();
    });
  }

  // Sets the flags by comparing the tag of the pool's entry with `tag`. Leaves the ClassFile* in `file`, and the
  // entry's tag in kScratch.
  void compare_tag(const Reg64& file, const Reg64& index, PoolTag tag) {
    mov(file, frame_body());
    mov(file, qword[file + offsetof(MethodBody, edition)]);
    mov(file, qword[file + offsetof(Edition, file)]);
    mov(kScratch, qword[file + offsetof(ClassFile, pool.tags)]);
    movzx(kScratch.cvt32(), byte[kScratch + index]);
    cmp(kScratch.cvt32(), static_cast<int>(tag));
  }

  // Numbers are read where they lie in the class file.
  void load_number(const Xbyak::Reg32e& destination, const Reg64& file, const Reg64& index) {
    mov(kScratch, qword[file + offsetof(ClassFile, pool.offsets)]);
    mov(index.cvt32(), dword[kScratch + index * sizeof(uint32_t)]);
    add(index, qword[file + offsetof(ClassFile, pool.file)]);
    mov(destination, ptr[index]);
    bswap(destination);
  }

  // ... -> ..., an int, a float or a reference
  void ldc(Bytecode op) {
    const Reg64 file = rdx;
    const Reg64 index = rcx;
    Label not_number;
    Label unresolved;
    begin(op, Top::Empty);
    if (op == Bytecode::ldc) {
      movzx(index.cvt32(), byte_operand());
    } else {
      load_unsigned_operand(index.cvt32());
    }
    compare_tag(file, index, PoolTag::Float);
    ja(not_number, T_SHORT);
    load_number(kTop32, file, index);
    next(Top::Word);

    L(not_number);
    // A dynamic constant may be a boxed primitive.
    cmp(kScratch.cvt32(), static_cast<int>(PoolTag::Dynamic));
    je(unresolved, T_SHORT);
    shl(index.cvt32(), kPoolCellShift);
    const Reg64 root = rcx;
    mov(root.cvt32(), cell_word(index, PoolUse::Constant));
    test(root, root);
    jz(unresolved, T_SHORT);
    mov(kTop32, dword[root]);
    next(Top::Word);

    L(unresolved);
    call_vm(load_constant, {rbp});
    next(Top::Word);
  }

  // ... -> ..., a long or a double
  void ldc2_w() {
    const Reg64 file = rdx;
    const Reg64 index = rcx;
    Label dynamic;
    begin(Bytecode::ldc2_w, Top::Empty);
    load_unsigned_operand(index.cvt32());
    compare_tag(file, index, PoolTag::Dynamic);
    je(dynamic, T_SHORT);
    load_number(kTop, file, index);
    next(Top::Wide);
    L(dynamic);
    call_vm(load_constant, {rbp});
    next(Top::Wide);
  }

  // The local whose index is in `index`, which this negates: locals go down in memory.
  Xbyak::RegExp indexed_local(const Reg64& index) {
    neg(index);
    return local(0) + index * kSlotSize;
  }

  Xbyak::RegExp named_local() {
    movzx(kLocalIndex.cvt32(), byte_operand());
    return indexed_local(kLocalIndex);
  }

  // Types of the same size share a template. `int_op` is the variant for ints; the variants are `stride` apart.
  void begin_for_size(Top size, Bytecode int_op, int stride, Top input) {
    bool has_begun = false;
    for (int variant = 0; variant < std::ssize(kLocalTypes); variant++) {
      if (top_for(kLocalTypes[variant]) != size) continue;
      const Bytecode op = int_op + variant * stride;
      if (std::exchange(has_begun, true)) {
        also_for(op);
      } else {
        begin(op, input);
      }
    }
  }

  void loads_and_stores(Bytecode int_load, Bytecode int_store, int stride, FunctionRef<Xbyak::RegExp()> address) {
    // ... -> ..., value
    for (Top size : {Top::Word, Top::Wide}) {
      begin_for_size(size, int_load, stride, Top::Empty);
      mov(sized(kTop, size), ptr[address()]);
      next(size);
    }
    // ..., value -> ...
    for (Top size : {Top::Word, Top::Wide}) {
      begin_for_size(size, int_store, stride, size);
      mov(ptr[address()], sized(kTop, size));
      next(Top::Empty);
    }
  }

  void iinc() {
    define(Bytecode::iinc, Top::Empty, Top::Empty, [&] {
      movsx(kIncrement.cvt32(), byte_operand(kIncrementOffset));
      add(dword[named_local()], kIncrement.cvt32());
    });
  }

  void jump_if_widened_is(Bytecode op, const Label& target) {
    cmp(byte_operand(), static_cast<int>(op));
    je(target);
  }

  void wide() {
    Label increment;
    Label load_wide;
    Label store_wide;
    Label store_word;
    begin(Bytecode::wide, Top::Empty);
    load_unsigned_operand(kLocalIndex.cvt32(), kWideIndexOffset);
    const Xbyak::RegExp slot = indexed_local(kLocalIndex);
    jump_if_widened_is(Bytecode::iinc, increment);
    for (Bytecode op : {Bytecode::lload, Bytecode::dload}) jump_if_widened_is(op, load_wide);
    for (Bytecode op : {Bytecode::lstore, Bytecode::dstore}) jump_if_widened_is(op, store_wide);
    for (Bytecode op : {Bytecode::istore, Bytecode::fstore, Bytecode::astore}) jump_if_widened_is(op, store_word);
    mov(kTop32, dword[slot]);
    dispatch(Top::Word, kWideLength);

    L(load_wide);
    mov(kTop, qword[slot]);
    dispatch(Top::Wide, kWideLength);

    L(store_wide);
    pop(kTop);
    L(store_word);
    pop(qword[slot]);
    dispatch(Top::Empty, kWideLength);

    L(increment);
    load_signed_operand(kIncrement, kWideIncrementOffset);
    add(dword[slot], kIncrement.cvt32());
    dispatch(Top::Empty, kWideIncrementLength);
  }

  // Copies the top `count` slots to below the `depth` slots under them.
  void duplicate(Bytecode op, int count, int depth) {
    const Reg64 values[] = {rax, rcx, rdx, rsi};
    define(op, Top::Empty, Top::Empty, [&] {
      for (int i = 0; i < count + depth; i++) pop(values[i]);
      for (int i = count - 1; i >= 0; i--) push(values[i]);
      for (int i = count + depth - 1; i >= 0; i--) push(values[i]);
    });
  }

  void shuffles() {
    const Reg64 second = rdx;
    define(Bytecode::pop, Top::Word, Top::Empty, [] {});
    define(Bytecode::pop2, Top::Empty, Top::Empty, [&] { add(rsp, 2 * kSlotSize); });
    define(Bytecode::dup, Top::Word, Top::Word, [&] { push(kTop); });
    define(Bytecode::dup_x1, Top::Word, Top::Word, [&] {
      pop(second);
      push(kTop);
      push(second);
    });
    duplicate(Bytecode::dup_x2, 1, 2);
    duplicate(Bytecode::dup2, 2, 0);
    duplicate(Bytecode::dup2_x1, 2, 1);
    duplicate(Bytecode::dup2_x2, 2, 2);
    define(Bytecode::swap, Top::Word, Top::Word, [&] {
      pop(second);
      push(kTop);
      mov(kTop, second);
    });
  }
};

}  // namespace

void generate_value_templates() { ValueTemplates().generate(); }

}  // namespace minispot::interp
