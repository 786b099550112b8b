#include "interp/templates.h"

#include "base/compile_events.h"

namespace minispot::interp {

void Templates::begin(Bytecode op, Top input) {
  constexpr size_t kTemplateAlignment = 32;
  // Nothing falls into a template, and the decoder should not run on from the jump before it.
  align_with_breakpoints(kTemplateAlignment);
  if (wants<CodeEmitted>()) comment(name_of(op));
  length_ = length_of(op);
  if (input == Top::Empty) {
    add_entry(op, Top::Wide);
    push(kTop);
    add_entry(op, Top::Word);
    push(kTop);
    add_entry(op, Top::Empty);
  } else {
    // Valid code never arrives with a value of the other size.
    add_entry(op, Top::Empty);
    pop_top(input);
    add_entry(op, input);
  }
}

void Templates::also_for(Bytecode op) {
  const Bytecode begun = entries_.back().op;
  for (size_t i = entries_.size(); i > 0 && entries_[i - 1].op == begun; i--) {
    entries_.push_back({op, entries_[i - 1].state, entries_[i - 1].offset});
  }
}

void Templates::define(Bytecode op, Top input, Top output, FunctionRef<void()> body) {
  begin(op, input);
  body();
  next(output);
}

void Templates::install_templates(std::string_view name) {
  const CodeAddress code = install_code(name);
  for (const Entry& entry : entries_) {
    shared_code.dispatch->entries[static_cast<int>(entry.state)][static_cast<int>(entry.op)] = code + entry.offset;
  }
}

}  // namespace minispot::interp
