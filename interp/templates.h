// One piece of machine code for each bytecode. Each group of bytecodes has a file, and becomes one blob. This is iadd:
//
//     pop rax                        the entry for Top::Empty
//     pop rdx                        the entry for Top::Word
//     add eax, edx
//     movzx ebx, byte [r13 + 1]      the next opcode
//     add r13, 1
//     jmp [table + rbx * 8]          the table of Top::Word
//
// After HotSpot's template interpreter. The states are those of Ertl, "Stack caching for interpreters", PLDI 1995.
#pragma once

#include <vector>

#include "interp/assembler.h"

namespace minispot::interp {

class Templates : public Assembler {
 public:
  // Places the code, and enters the templates in the dispatch tables.
  void install_templates(std::string_view name);

 protected:
  // Starts the template of `op`, which wants to find `input` in kTop. The entries for the other states lead into it.
  void begin(Bytecode op, Top input);
  // Makes `op` run the template that was begun last.
  void also_for(Bytecode op);
  // Ends the template, or one path through it, by going on to the next instruction with `output` in kTop.
  void next(Top output) { dispatch(output, length_); }

  // A whole template with no control flow of its own.
  void define(Bytecode op, Top input, Top output, FunctionRef<void()> body);

 private:
  struct Entry {
    Bytecode op;
    Top state;
    uint32_t offset;
  };

  void add_entry(Bytecode op, Top state) { entries_.push_back({op, state, offset()}); }

  std::vector<Entry> entries_;
  int length_ = 0;
};

constexpr Bytecode operator+(Bytecode op, int distance) {
  return static_cast<Bytecode>(static_cast<int>(op) + distance);
}

void generate_shared_code();
void generate_value_templates();       // constants, locals and the stack
void generate_arithmetic_templates();  // also conversions and comparisons
void generate_control_templates();     // branches, switches, returns, throws and monitors
void generate_array_templates();
void generate_object_templates();  // fields, allocation and casts
void generate_call_templates();

}  // namespace minispot::interp
