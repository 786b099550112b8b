// The parser's frame, and the two ways into a method: by a call, or from the interpreter in the middle of a loop.
#include <algorithm>

#include "c1/osr_entry.h"
#include "c1/parser.h"
#include "jit/portable_code.h"
#include "runtime/code/interpreter_frame.h"

namespace minispot::c1 {
namespace {

bool is_wide(Value value) { return value->type == Type::Long || value->type == Type::Double; }

HeatCounters* heat_counters(const Compilation& compilation, MethodBody& body, bool is_inlined) {
  if (!compilation.counts()) return nullptr;
  if (compilation.is_portable()) return is_inlined ? nullptr : &compilation.request.portable->counters->heat;
  return compilation.profiles() ? &profile_of(body).heat : &counters_of(body).heat;
}

}  // namespace

Parser::Parser(Compilation& compilation)
    : Parser(compilation, *compilation.request.body, nullptr, std::max(compilation.request.osr_bci, 0)) {}

Parser::Parser(Compilation& compilation, MethodBody& body, Parser* caller, int entry_bci)
    : compilation_(compilation),
      body_(body),
      caller_(caller),
      flow_(arena_, body.code, entry_bci),
      profile_(compilation.profiles() ? &profile_of(body) : nullptr),
      heat_(heat_counters(compilation, body, caller != nullptr)),
      joins_(arena_.make_array<Join*>(flow_.blocks().size())),
      at_(body.code.bytecode(), entry_bci) {
  frame_.slots = arena_.make_array<Value>(body.code.max_locals + body.code.max_stack);
  clear_stack();
}

void Parser::set_local(int index, Value value) {
  local(index) = value;
  if (is_wide(value)) local(index + 1) = nullptr;
}

void Parser::push(Value value) {
  frame_.slots[frame_.top++] = value;
  if (is_wide(value)) frame_.slots[frame_.top++] = nullptr;
}

Value Parser::pop(BasicType type) {
  frame_.top -= slots_of(type);
  return frame_.slots[frame_.top];
}

Frame Parser::copy_of(const Frame& frame) const {
  return {arena_.copy<Value>(frame.slots.first(frame.top)), frame.top, frame.monitors};
}

void Parser::restore(const Frame& frame) {
  std::copy_n(frame.slots.begin(), frame.top, frame_.slots.begin());
  frame_.top = frame.top;
  frame_.monitors = frame.monitors;
}

void Parser::parse_method() {
  std::span<Value> arguments = arena_.make_array<Value>(method_.signature.count);
  for (int i = 0; i < std::ssize(arguments); i++) {
    arguments[i] = lir_.parameter(lir::type_of(method_.signature.types[i]));
    facts_.note_source(arguments[i], {.method = &method_, .argument = i});
  }
  if (method_.is_static()) {
    note_initialized(*method_.holder);
  } else {
    facts_.note_non_null(arguments[0]);
  }
  enter_method(arguments);
  parse_blocks();
}

void Parser::parse_from(const OsrEntry& entry) {
  Value interpreted = lir_.parameter(Type::Long);
  const int local_count = body_.code.max_locals;
  for (int i = 0; i < local_count; i++) {
    if (entry.shape.locals[i] == BasicType::Void || !liveness_.live_in(flow_.entry()).contains(i)) continue;
    local(i) = lir_.load(entry.shape.locals[i], {interpreted, InterpreterFrame::local_offset(i)});
  }
  frame_.monitors = arena_.make_array<lir::Monitor>(entry.monitor_count);
  for (int i = 0; i < entry.monitor_count; i++) {
    const lir::Address slot{interpreted, InterpreterFrame::monitor_offset(local_count, i)};
    frame_.monitors[i].object = lir_.load(BasicType::Reference, slot);
  }
  for (int i = 0; i < std::ssize(entry.shape.stack); i++) {
    const lir::Address slot{interpreted, InterpreterFrame::local_offset(local_count + entry.monitor_count + i)};
    if (entry.shape.stack[i] != BasicType::Void) push(lir_.load(entry.shape.stack[i], slot));
  }
  if (method_.is_static()) note_initialized(*method_.holder);
  loops_ = entry.whole_method;
  parse_blocks();
}

void Parser::enter_method(std::span<const Value> arguments) {
  int index = 0;
  for (Value argument : arguments) {
    set_local(index, argument);
    index += is_wide(argument) ? 2 : 1;
  }
  if (method_.is_synchronized()) {
    Value object = method_.is_static() ? mirror_of(*method_.holder) : local(0);
    lock(object, /*next_bci=*/0);
  }
  if (heat_ == nullptr) return;
  if (caller_ == nullptr) return lir_.count_invocation(&heat_->invocations, state_at(0));
  count_down(heat_->invocations);
}

}  // namespace minispot::c1
