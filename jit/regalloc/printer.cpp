#include "jit/regalloc/printer.h"

#include "base/check.h"
#include "jit/lir/operands.h"
#include "runtime/code/debug_text.h"

namespace minispot::lir {
namespace {

constexpr std::string_view kConditionNames[] = {"==",  "!=",  "<",  ">=", "<=",  ">",   "u<",
                                                "u>=", "u<=", "u>", "?<", "?>=", "?<=", "?>"};

class Printer {
 public:
  explicit Printer(const Allocation& allocation) : allocation_(allocation) {}

  std::string print() const {
    std::string text;
    for (const Block* block : allocation_.graph.blocks) {
      text +=
          fmt::format("B{}: frequency {:.3g}{}\n", block->id, block->frequency, blocks(" from", block->predecessors));
      for (Value phi : block->phis) text += fmt::format("  {} = Phi\n", value_at(phi, allocation_.step(phi).result));
      for (Instruction* instruction = block->first; instruction != nullptr; instruction = instruction->next) {
        text += line(*instruction);
      }
    }
    return text;
  }

 private:
  static std::string blocks(std::string_view lead, std::span<Block* const> all) {
    std::string text(all.empty() ? "" : lead);
    for (const Block* block : all) text += fmt::format(" B{}", block->id);
    return text;
  }

  std::string value_at(Value value, Place place) const {
    if (place >= kFirstXmm) return fmt::format("v{}:xmm{}", value->id, place - kFirstXmm);
    if (place != kInMemory) return fmt::format("v{}:{}", value->id, to_string(Location::in(static_cast<Gpr>(place))));
    if (value->is(Op::Materialize)) value = value->input(0);
    if (value->is(Op::ObjectConstant)) return "object";
    if (value->is(Op::ReservedRegister)) return to_string(Location::in(static_cast<Gpr>(value->detail)));
    if (value->is(Op::Constant)) return fmt::format("#{}", value->immediate);
    return fmt::format("v{}:[rbp{:+}]", value->id, allocation_.step(value).slot_offset);
  }

  std::string input(Value value, const Step& step) const {
    if (value == nullptr) return "_";
    if (value->folded) return expression(*value, step);
    for (const Operand& operand : step.operands) {
      if (operand.value == value) return value_at(value, operand.place);
    }
    return value_at(value, kInMemory);
  }

  std::string expression(const Instruction& instruction, const Step& step) const {
    if (instruction.is(Op::Address)) {
      return fmt::format("[{} + {} * {} + {}]", input(base_of(instruction), step), input(index_of(instruction), step),
                         scale_of(instruction), instruction.immediate);
    }
    std::string text(name_of(instruction.op));
    if (instruction.is_test()) text += kConditionNames[static_cast<int>(instruction.condition)];
    if (instruction.element != BasicType::Void) text += fmt::format(".{}", name_of(instruction.element));
    text += '(';
    for (size_t i = 0; i < instruction.inputs.size(); i++)
      text += (i != 0 ? ", " : "") + input(instruction.input(i), step);
    text += ')';
    if (instruction.state != nullptr) text += fmt::format(" @{}", instruction.state->bci);
    return text;
  }

  std::string line(Instruction& instruction) const {
    const Step& step = allocation_.step(&instruction);
    std::string text;
    for (const Move& move : step.moves) {
      text += fmt::format("    {} <- {}\n", value_at(move.target, move.to), value_at(move.source, move.from));
    }
    text += "  ";
    if (instruction.type != Type::Void) text += value_at(&instruction, step.result) + " = ";
    text += expression(instruction, step);
    if (step.is_stored_at_definition) text += ", stored in " + value_at(&instruction, kInMemory);
    if (instruction.next == nullptr) text += blocks(" to", instruction.block->successors);
    return text + '\n';
  }

  const Allocation& allocation_;
};

}  // namespace

std::string to_text(const Allocation& allocation) { return Printer(allocation).print(); }

}  // namespace minispot::lir
