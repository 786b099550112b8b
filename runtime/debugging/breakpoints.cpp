#include "runtime/debugging/breakpoints.h"

#include <algorithm>
#include <mutex>
#include <vector>

#include "classfile/bytecodes.h"
#include "runtime/classes/class.h"
#include "runtime/classes/loader.h"
#include "runtime/code/compiled_method.h"

namespace minispot {
namespace {

struct Watchpoints {
  std::mutex lock;  // for the compilers, which do not stop with the world
  std::vector<const Field*> fields;
  std::atomic<bool> has_any = false;
};
Watchpoints watchpoints;

std::span<uint8_t> breakpoints_of(const MethodBody& body) {
  return {from_low_address<uint8_t>(body.breakpoints), body.breakpoints != 0 ? body.code.length : size_t{0}};
}

void for_each_body_like_current(Method& method, FunctionRef<void(MethodBody&)> visit) {
  if (!method.first_body.is_obsolete()) visit(method.first_body);
  if (method.holder->redefinitions == nullptr) return;
  for_each_loader([&](const Loader& owner) {
    for (MethodBody& body : owner.bodies) {
      if (body.method == &method && !body.is_obsolete()) visit(body);
    }
  });
}

bool uses_field(Bytecode op) { return op >= Bytecode::getstatic && op <= Bytecode::putfield; }

}  // namespace

void set_breakpoint(Method& method, int bci) {
  for_each_body_like_current(method, [&](MethodBody& body) {
    if (body.breakpoints == 0) body.breakpoints = low_address(body.edition->owner->arena.allocate(body.code.length));
    breakpoints_of(body)[bci]++;
  });
  invalidate_code("a breakpoint was set", [&](const CompiledMethod& code) {
    return code.has_read([&](const MethodBody& body) { return body.method == &method; });
  });
  choose_entry_again(method);  // An intrinsic's does not run the bytecode.
}

void clear_breakpoint(Method& method, int bci) {
  for_each_body_like_current(method, [&](const MethodBody& body) {
    if (has_breakpoint(body, bci)) breakpoints_of(body)[bci]--;
  });
  choose_entry_again(method);
}

bool has_breakpoint(const MethodBody& body, int bci) { return body.breakpoints != 0 && breakpoints_of(body)[bci] != 0; }

void set_watchpoint(const Field& field) {
  {
    const std::lock_guard guard(watchpoints.lock);
    watchpoints.fields.push_back(&field);
    watchpoints.has_any = true;
  }
  invalidate_code("a field is watched",
                  [](const CompiledMethod& code) { return code.has_read(&is_left_to_interpreter); });
}

void clear_watchpoint(const Field& field) {
  const std::lock_guard guard(watchpoints.lock);
  watchpoints.fields.erase(std::ranges::find(watchpoints.fields, &field));
  watchpoints.has_any = !watchpoints.fields.empty();
}

bool may_use_watched_field(const MethodBody& body, int bci) {
  const BytecodeCursor at(body.code.bytecode(), bci);
  if (!watchpoints.has_any || !uses_field(at.op())) return false;
  const std::string_view name = body.pool().member_name(at.pool_index());
  const std::string_view descriptor = body.pool().member_descriptor(at.pool_index());
  const std::lock_guard guard(watchpoints.lock);
  return std::ranges::any_of(
      watchpoints.fields, [&](const Field* field) { return field->name == name && field->descriptor == descriptor; });
}

bool is_left_to_interpreter(const MethodBody& body) {
  if (std::ranges::any_of(breakpoints_of(body), std::identity())) return true;
  if (!watchpoints.has_any) return false;
  for (BytecodeCursor at(body.code.bytecode()); !at.done(); at.advance()) {
    if (may_use_watched_field(body, at.bci())) return true;
  }
  return false;
}

bool is_tampered_with(const MethodBody& body) { return body.revision != 0 || is_left_to_interpreter(body); }

}  // namespace minispot
