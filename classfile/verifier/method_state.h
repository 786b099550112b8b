// The verifier's frame as it walks one method, and how the walk stops at a fault.
#pragma once

#include <fmt/core.h>

#include <span>
#include <vector>

#include "classfile/code_structure.h"
#include "classfile/verifier/types.h"

namespace minispot::verifier {

// The types at a join. Locals beyond the span are Top.
struct FrameTypes {
  std::span<const Type> locals = {};
  std::span<const Type> stack = {};
  bool is_this_uninitialized = false;  // A constructor has yet to call another.
};

// A method may have 65,535 locals and thousands of joins, so nothing here may cost their product. The state therefore
// notes which locals have changed since the last frame was set: the next frame mostly shares that one's locals.
class MethodState {
 public:
  // Starts with the method's arguments.
  MethodState(TypeTable& table, const ClassFile& class_file, const MethodInfo& method_info);

  // Throws a ClassFileError that names the method and `bci`. A second line of the text is shown as the reason.
  template <typename... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> format, const Args&... arguments) const {
    fail_with(fmt::vformat(format, fmt::make_format_args(arguments...)));
  }
  // Counts steps, and fails a method that takes far more than any compiler's output does.
  void spend(size_t steps);
  // For a loop that only compares each of `count` things, which is far quicker than a step.
  void spend_on_scan(size_t count) { spend(count / kComparisonsPerStep); }

  FrameTypes frame() const { return {locals_, stack_, is_this_uninitialized}; }
  // `types` stays unchanged while it is the last frame that was set.
  void set_frame(const FrameTypes& types);
  // The only locals that may differ from `locals`, if that is what the last frame had; otherwise null.
  const std::vector<uint16_t>* locals_changed_since(std::span<const Type> locals) const;
  // Changes whenever a local or `is_this_uninitialized` may have.
  uint32_t locals_version() const { return locals_version_; }

  Type local(int index) const { return static_cast<size_t>(index) < locals_.size() ? locals_[index] : Type::Top; }
  void store_local(int index, Type type);
  // Everywhere in the frame.
  void replace(Type old_type, Type new_type);

  std::vector<Type>& stack() { return stack_; }
  void push(Type type) {
    stack_.push_back(type);
    if (type.is_wide()) stack_.emplace_back(Type::SecondHalf);
    if (stack_.size() > code.max_stack) fail("Operand stack overflow");
  }
  // Both return what was there.
  Type pop(Type wanted);
  Type pop_reference();

  TypeTable& types;
  const ClassFile& file;
  const MethodInfo& method;
  const CodeInfo& code;
  const CodeStructure structure;
  const std::string_view name;
  const std::string_view descriptor;
  int bci = 0;
  bool is_this_uninitialized = false;

 private:
  static constexpr size_t kComparisonsPerStep = 8;

  [[noreturn]] void fail_with(std::string_view text) const;
  void set_local(size_t index, Type type);
  Type pop_slot();

  std::vector<Type> locals_;  // Those beyond its end are Top.
  std::vector<Type> stack_;
  std::span<const Type> last_set_locals_;
  std::vector<uint16_t> changed_locals_;
  std::vector<bool> is_changed_;
  uint32_t locals_version_ = 1;
  size_t steps_ = 0;
};

// The rules on an instruction's operands, which hold whether or not it can be reached (JVMS 4.9.1).
void check_operands(const MethodState& state);
// Checks the instruction at `state.bci` against the frame, and leaves the frame that follows it.
void step_over_instruction(MethodState& state);
// The type of the exception that a handler gets.
Type caught_type(MethodState& state, const HandlerEntry& handler);

// The two ways to verify a whole method. Each throws a ClassFileError.
void check_against_stack_map(MethodState& state);
void infer_types(MethodState& state);

}  // namespace minispot::verifier
