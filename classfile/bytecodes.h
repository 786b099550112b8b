// The instruction set, and a cursor that decodes instructions. The code must be well formed, as the parser leaves it.
#pragma once

#include <array>
#include <string_view>

#include "base/basic_type.h"
#include "base/function_ref.h"
#include "classfile/bytecode_table.h"
#include "classfile/bytes.h"

namespace minispot {

enum class Bytecode : uint8_t {
#define MINISPOT_BYTECODE_NAME(name, length, effect, traits) name,
  MINISPOT_BYTECODES(MINISPOT_BYTECODE_NAME)
#undef MINISPOT_BYTECODE_NAME
};
inline constexpr int kBytecodeCount = static_cast<int>(Bytecode::jsr_w) + 1;

struct BytecodeFacts {
  enum : uint8_t {
    kThrows = 1 << 0,
    kBranches = 1 << 1,  // It has one target.
    kSwitches = 1 << 2,
    kStops = 1 << 3,  // Control does not go on to the next instruction.
    kReturns = 1 << 4,
    kInvokes = 1 << 5,
    kLoads = 1 << 6,  // These two are about locals; iinc has neither.
    kStores = 1 << 7,
  };
  static const BytecodeFacts kTable[kBytecodeCount];

  const char* name;
  const char* effect;
  uint8_t length;
  uint8_t traits;
};

// What an opcode implies. It is a table because every walk over code asks, and tests of ranges would be mispredicted.
struct BytecodeForm {
  static constexpr int8_t kNoLocal = -1;
  static const std::array<BytecodeForm, kBytecodeCount> kTable;

  Bytecode general = {};
  BasicType local_type = BasicType::Void;
  int8_t local_index = kNoLocal;  // Of iload_0 and the like.
};

inline const BytecodeForm& form_of(Bytecode op) { return BytecodeForm::kTable[static_cast<int>(op)]; }
inline const BytecodeFacts& facts_of(Bytecode op) { return BytecodeFacts::kTable[static_cast<int>(op)]; }
std::string_view name_of(Bytecode op);
// 0 for wide and the switches.
inline int length_of(Bytecode op) { return facts_of(op).length; }
inline bool can_throw(Bytecode op) { return (facts_of(op).traits & BytecodeFacts::kThrows) != 0; }
inline bool is_branch(Bytecode op) { return (facts_of(op).traits & BytecodeFacts::kBranches) != 0; }
inline bool is_switch(Bytecode op) { return (facts_of(op).traits & BytecodeFacts::kSwitches) != 0; }
inline bool falls_through(Bytecode op) { return (facts_of(op).traits & BytecodeFacts::kStops) == 0; }
inline bool is_return(Bytecode op) { return (facts_of(op).traits & BytecodeFacts::kReturns) != 0; }
inline bool is_invoke(Bytecode op) { return (facts_of(op).traits & BytecodeFacts::kInvokes) != 0; }
inline bool loads_local(Bytecode op) { return (facts_of(op).traits & BytecodeFacts::kLoads) != 0; }
inline bool stores_local(Bytecode op) { return (facts_of(op).traits & BytecodeFacts::kStores) != 0; }
inline bool is_conditional_branch(Bytecode op) {
  return is_branch(op) && falls_through(op) && op != Bytecode::jsr && op != Bytecode::jsr_w;
}
// A return throws too, if the method's locking is unbalanced.
inline bool can_reach_handler(Bytecode op) { return can_throw(op) || is_return(op); }
bool names_pool_entry(Bytecode op);
// Of an invoke.
inline bool has_receiver(Bytecode op) { return op != Bytecode::invokestatic && op != Bytecode::invokedynamic; }
// The type that a load or a store of a local moves; Int for iinc, Reference for ret, and Void for all others.
inline BasicType local_type_of(Bytecode op) { return form_of(op).local_type; }
// The element type of an array load or store; Byte stands for Boolean too.
BasicType element_type_of(Bytecode op);

// The cases of a tableswitch or a lookupswitch, in increasing order of their keys. Targets are bcis.
class SwitchTable {
 public:
  // The operands are words, after up to three bytes of padding that align them.
  static constexpr int kWordBytes = 4;

  // For unchecked code: whether the switch's counts are there, and small enough that its length can be computed.
  static bool has_sane_case_count(ByteSpan code, int bci);

  SwitchTable(const uint8_t* code, int bci);

  bool is_dense() const { return dense_; }
  int case_count() const;
  int32_t key(int position) const;
  int target(int position) const;
  int default_target() const;

 private:
  int32_t word(int position) const { return static_cast<int32_t>(read_u4(words_ + kWordBytes * position)); }
  // The sum is unsigned, so that a wild offset in unchecked code wraps.
  int target_in(int position) const { return static_cast<int>(bci_ + read_u4(words_ + kWordBytes * position)); }

  const uint8_t* words_;
  int bci_;
  bool dense_;
};

//     for (BytecodeCursor at(code.bytecode(), block.start); at.bci() < block.end; at.advance()) ...
class BytecodeCursor {
 public:
  explicit BytecodeCursor(ByteSpan code, int bci = 0) : code_(code), bci_(bci) {}

  bool done() const { return bci_ >= static_cast<int>(code_.size()); }
  void advance() { bci_ = next_bci(); }
  int bci() const { return bci_; }
  int next_bci() const { return bci_ + length(); }
  int length() const {
    int fixed = length_of(first_byte());
    return fixed != 0 ? fixed : variable_length();
  }
  ByteSpan bytes() const { return code_.subspan(bci_, length()); }

  bool is_wide() const { return first_byte() == Bytecode::wide; }
  // Never `wide`, but the instruction that it widens.
  Bytecode op() const { return is_wide() ? static_cast<Bytecode>(start()[1]) : first_byte(); }
  // Also folds the variants: iload_2 is iload, ldc_w and ldc2_w are ldc, goto_w is goto_, and iconst_3 and bipush are
  // sipush. The operand accessors serve all variants.
  Bytecode general_op() const { return form_of(op()).general; }

  // Of a load, a store, iinc or ret.
  int local_index() const {
    if (is_wide()) return read_u2(start() + 2);
    const int implied = form_of(first_byte()).local_index;
    return implied != BytecodeForm::kNoLocal ? implied : start()[1];
  }
  // Of iinc.
  int increment() const;
  // Of iconst_*, bipush or sipush.
  int int_constant() const;
  // Of ldc and its variants, and of an instruction that names a class, a field, a method or a call site.
  uint16_t pool_index() const { return first_byte() == Bytecode::ldc ? start()[1] : read_u2(start() + 1); }
  // Of a branch: the bci that it goes to.
  int branch_target() const;
  SwitchTable switch_table() const { return {code_.data(), bci_}; }
  // Of newarray.
  BasicType array_type() const { return static_cast<BasicType>(start()[1]); }
  // Of multianewarray.
  int dimensions() const { return start()[3]; }
  // Of invokeinterface or invokedynamic: the two bytes after the pool index, which only the verifier reads.
  uint16_t unused_operands() const { return read_u2(start() + 3); }

  // Visits the target of a branch, or the targets of a switch with the default last. Others have none.
  void for_each_target(FunctionRef<void(int)> visit) const {
    if (is_branch(op())) visit(branch_target());
    if (is_switch(op())) for_each_case_target(visit);
  }

 private:
  const uint8_t* start() const { return code_.data() + bci_; }
  Bytecode first_byte() const { return static_cast<Bytecode>(*start()); }
  int variable_length() const;
  void for_each_case_target(FunctionRef<void(int)> visit) const;

  ByteSpan code_;
  int bci_;
};

}  // namespace minispot
