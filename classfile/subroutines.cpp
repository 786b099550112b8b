// Gives each call of a subroutine its own copy of the code.
//
//         jsr S                aconst_null; goto S1
//     A:  ...          =>  A:  ...
//     S:  astore 1         S1: astore 1
//         ret 1                goto A
//
// A routine's body is all that can be reached from its start without entering a jsr. A subroutine may jump or throw
// into code of its callers, so bodies overlap: an instruction belongs to the outermost copy whose body holds it.
// Subroutines may not be recursive, so the copies form a finite tree.
#include "classfile/subroutines.h"

#include <algorithm>
#include <deque>
#include <map>
#include <vector>

#include "base/sizes.h"
#include "classfile/byte_reader.h"
#include "classfile/bytecodes.h"
#include "classfile/code_structure.h"

namespace minispot {
namespace {

constexpr int kMaxDepth = 64;
// Subroutines, instructions and handlers multiply, so a small file could otherwise take minutes.
constexpr size_t kMaxSteps = 50'000'000;
// The bytes of a conditional branch's offset, and those of goto_w's or of a switch's operand.
constexpr int kNarrow = 2;
constexpr int kWide = 4;

struct CannotInline {};

// The bcis of a routine's instructions, in order.
using Body = std::vector<int>;

// Where an instruction's new code lies.
struct Placement {
  int start;
  int end;
};

struct Copy {
  const Copy* caller;
  const Body* body;
  int start;
  int return_bci;
  // By the old bci, for the instructions that belong to this copy.
  std::map<int, Placement> placed{};
};

// A branch offset that is filled in once all code is placed.
struct Jump {
  int from;
  int offset_at;
  int offset_size;
  const Copy* copy;
  int old_target;
};

class Inliner {
 public:
  explicit Inliner(const CodeInfo& code) : old_(code) {}

  CodeInfo run(Allocate allocate) {
    copies_.push_back({nullptr, &body_from(0), 0, 0});
    for (size_t i = 0; i < copies_.size(); i++) emit_copy(copies_[i]);
    for (const Jump& jump : jumps_) patch(jump);
    const std::vector<HandlerEntry> handlers = copy_handlers();

    CodeInfo code = old_;
    code.bytes = keep(bytes_, allocate);
    code.length = static_cast<uint16_t>(bytes_.size());
    code.original_bcis = keep(original_bcis_, allocate);
    code.handler_entries = keep(handlers, allocate);
    code.handler_count = static_cast<uint16_t>(handlers.size());
    return code;
  }

 private:
  template <typename T>
  static const T* keep(const std::vector<T>& values, Allocate allocate) {
    std::span<T> kept = allocate_array<T>(allocate, values.size());
    std::ranges::copy(values, kept.begin());
    return kept.data();
  }

  BytecodeCursor at(int bci) const { return BytecodeCursor(old_.bytecode(), bci); }

  void spend(size_t steps) {
    if ((steps_ += steps) > kMaxSteps) throw CannotInline{};
  }

  const Body& body_from(int start) {
    auto [entry, is_new] = bodies_.try_emplace(start);
    Body& body = entry->second;
    if (!is_new) return body;

    std::vector<bool> seen(old_.length);
    auto reach = [&](int bci) {
      if (bci == old_.length || seen[bci]) return;
      seen[bci] = true;
      body.push_back(bci);
    };
    reach(start);
    for (size_t i = 0; i < body.size(); i++) {
      const BytecodeCursor instruction = at(body[i]);
      spend(instruction.length() + old_.handlers().size());
      if (instruction.general_op() != Bytecode::jsr) instruction.for_each_target(reach);
      if (falls_through(instruction.op())) reach(instruction.next_bci());
      for (const HandlerEntry& handler : old_.handlers()) {
        if (handler.covers(instruction.bci())) reach(handler.handler);
      }
    }
    std::ranges::sort(body);
    return body;
  }

  static const Copy& owner_of(const Copy& copy, int bci) {
    const Copy* owner = nullptr;
    for (const Copy* each = &copy; each != nullptr; each = each->caller) {
      if (std::ranges::binary_search(*each->body, bci)) owner = each;
    }
    if (owner == nullptr) throw CannotInline{};  // Control falls off the end.
    return *owner;
  }

  static int new_bci(const Copy& copy, int old_bci) { return owner_of(copy, old_bci).placed.at(old_bci).start; }

  int here() const { return static_cast<int>(bytes_.size()); }

  void emit_copy(Copy& copy) {
    spend(copy.body->size() + old_.handlers().size());
    for (int bci : *copy.body) {
      if (&owner_of(copy, bci) != &copy) continue;
      const int start = here();
      emit_instruction(copy, at(bci));
      if (here() > UINT16_MAX) throw CannotInline{};
      copy.placed[bci] = {start, here()};
      original_bcis_.resize(bytes_.size(), static_cast<uint16_t>(bci));
    }
  }

  void emit_instruction(Copy& copy, const BytecodeCursor& instruction) {
    const Bytecode op = instruction.general_op();
    if (op == Bytecode::jsr) return emit_call(copy, instruction);
    if (op == Bytecode::ret) return emit_return(copy, instruction.local_index());
    if (op == Bytecode::goto_) return emit_goto(copy, instruction.branch_target());
    if (is_switch(op)) return emit_switch(copy, instruction);

    if (is_branch(op)) {
      const int from = emit_opcode(op);
      emit_offset(from, kNarrow, copy, instruction.branch_target());
    } else {
      const ByteSpan same = instruction.bytes();
      bytes_.insert(bytes_.end(), same.begin(), same.end());
    }
    const int next = instruction.next_bci();
    if (falls_through(op) && &owner_of(copy, next) != &copy) emit_goto(copy, next);
  }

  void emit_call(Copy& copy, const BytecodeCursor& jsr) {
    const int start = jsr.branch_target();
    int depth = 0;
    for (const Copy* active = &copy; active != nullptr; active = active->caller) {
      if (active->start == start || ++depth > kMaxDepth) throw CannotInline{};
    }
    copies_.push_back({&copy, &body_from(start), start, jsr.next_bci()});
    emit_opcode(Bytecode::aconst_null);  // It stands for the return address, which the subroutine stores.
    emit_goto(copies_.back(), start);
  }

  // A ret may leave several subroutines at once: the local says whose return address it uses.
  void emit_return(const Copy& copy, int local) {
    for (const Copy* active = &copy; active->caller != nullptr; active = active->caller) {
      const BytecodeCursor first = at(active->start);
      bool keeps_address_elsewhere = first.general_op() == Bytecode::astore && first.local_index() != local;
      if (!keeps_address_elsewhere) return emit_goto(*active->caller, active->return_bci);
    }
    throw CannotInline{};
  }

  void emit_goto(const Copy& copy, int old_target) {
    const int from = emit_opcode(Bytecode::goto_w);
    emit_offset(from, kWide, copy, old_target);
  }

  void emit_switch(const Copy& copy, const BytecodeCursor& instruction) {
    const SwitchTable table = instruction.switch_table();
    const int from = emit_opcode(instruction.op());
    bytes_.resize(align_up(bytes_.size(), SwitchTable::kWordBytes));
    emit_offset(from, kWide, copy, table.default_target());
    if (table.is_dense()) emit_word(table.key(0));
    emit_word(table.is_dense() ? table.key(table.case_count() - 1) : table.case_count());
    for (int i = 0; i < table.case_count(); i++) {
      if (!table.is_dense()) emit_word(table.key(i));
      emit_offset(from, kWide, copy, table.target(i));
    }
  }

  // Returns its bci.
  int emit_opcode(Bytecode op) {
    bytes_.push_back(static_cast<uint8_t>(op));
    return here() - 1;
  }

  void emit_word(int32_t value) {
    bytes_.resize(bytes_.size() + kWide);
    write(here() - kWide, kWide, value);
  }

  void emit_offset(int from, int size, const Copy& copy, int old_target) {
    jumps_.push_back({from, here(), size, &copy, old_target});
    bytes_.resize(bytes_.size() + size);
  }

  void write(int position, int size, int32_t value) {
    for (int i = size - 1; i >= 0; i--, value >>= 8) bytes_[position + i] = static_cast<uint8_t>(value);
  }

  void patch(const Jump& jump) {
    const int offset = new_bci(*jump.copy, jump.old_target) - jump.from;
    if (jump.offset_size == kNarrow && offset != static_cast<int16_t>(offset)) throw CannotInline{};
    write(jump.offset_at, jump.offset_size, offset);
  }

  // A copy keeps the old order of its instructions, so those of a range stay together.
  std::vector<HandlerEntry> copy_handlers() const {
    std::vector<HandlerEntry> handlers;
    for (const Copy& copy : copies_) {
      for (HandlerEntry entry : old_.handlers()) {
        auto first = copy.placed.lower_bound(entry.start);
        auto after_last = copy.placed.lower_bound(entry.end);
        if (first == after_last) continue;
        entry.start = static_cast<uint16_t>(first->second.start);
        entry.end = static_cast<uint16_t>(std::prev(after_last)->second.end);
        entry.handler = static_cast<uint16_t>(new_bci(copy, entry.handler));
        handlers.push_back(entry);
      }
      if (handlers.size() > UINT16_MAX) throw CannotInline{};
    }
    return handlers;
  }

  const CodeInfo& old_;
  size_t steps_ = 0;
  std::map<int, Body> bodies_;  // By their start.
  std::deque<Copy> copies_;
  std::vector<Jump> jumps_;
  std::vector<uint8_t> bytes_;
  std::vector<uint16_t> original_bcis_;
};

bool calls_subroutines(const CodeInfo& code) {
  // Most methods do not even have such a byte, which spares them the check.
  auto could_be_jsr = [](uint8_t byte) { return Bytecode{byte} == Bytecode::jsr || Bytecode{byte} == Bytecode::jsr_w; };
  if (std::ranges::none_of(code.bytecode(), could_be_jsr) || !CodeStructure(code).is_sound()) return false;
  for (BytecodeCursor at(code.bytecode()); !at.done(); at.advance()) {
    if (at.general_op() == Bytecode::jsr) return true;
  }
  return false;
}

}  // namespace

void inline_subroutines(CodeInfo& code, Allocate allocate) {
  if (!calls_subroutines(code)) return;
  try {
    code = Inliner(code).run(allocate);
  } catch (const CannotInline&) {
    // The jsr stays, and the verifier names it.
  }
}

}  // namespace minispot
