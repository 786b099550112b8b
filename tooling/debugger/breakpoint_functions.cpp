#include "tooling/debugger/breakpoint_functions.h"

#include <map>

#include "runtime/debugging/breakpoints.h"
#include "runtime/threads/safepoint.h"
#include "tooling/debugger/debug_state.h"
#include "tooling/debugger/watching.h"
#include "tooling/jvmti/table.h"
#include "tooling/redefinition/obsolete_methods.h"

namespace minispot::jvmti {
namespace {

using Breakpoint = std::pair<Method*, jlocation>;
using Watchpoint = std::pair<const Field*, bool>;  // and whether it is for stores

// Each holds its class, so that it is not unloaded.
std::map<Breakpoint, KeptValue> breakpoints;
std::map<Watchpoint, KeptValue> watchpoints;

KeptValue keep(const Class& klass) { return {BasicType::Reference, klass.mirror()}; }

// HotSpot accepts one in the middle of an instruction too. Here it is never reached.
void check_location(const Method& method, jlocation location) {
  require(location >= 0 && location < std::ssize(method.body().code.bytecode()), JVMTI_ERROR_INVALID_LOCATION);
}

void remove_breakpoints(FunctionRef<bool(const Breakpoint&)> is_to_go) {
  std::erase_if(breakpoints, [&](const auto& entry) {
    if (is_to_go(entry.first)) clear_breakpoint(*entry.first.first, static_cast<int>(entry.first.second));
    return is_to_go(entry.first);
  });
}

void change_and_update(FunctionRef<void()> change) {
  stop_the_world([&] {
    change();
    update_watching();
  });
}

void add_breakpoint(JavaThread& /*thread*/, Method& method, jlocation location) {
  require(!is_obsolete(method), JVMTI_ERROR_INVALID_METHODID);
  change_and_update([&] {
    check_location(method, location);
    require(breakpoints.emplace(Breakpoint(&method, location), keep(*method.holder)).second, JVMTI_ERROR_DUPLICATE);
    set_breakpoint(method, static_cast<int>(location));
  });
}

void remove_breakpoint(JavaThread& /*thread*/, Method& method, jlocation location) {
  change_and_update([&] {
    check_location(method, location);
    require(breakpoints.erase({&method, location}) != 0, JVMTI_ERROR_NOT_FOUND);
    clear_breakpoint(method, static_cast<int>(location));
  });
}

template <bool is_store>
void add_watchpoint(JavaThread& /*thread*/, Class& /*klass*/, Field& field) {
  change_and_update([&] {
    require(watchpoints.emplace(Watchpoint(&field, is_store), keep(*field.holder)).second, JVMTI_ERROR_DUPLICATE);
    set_watchpoint(field);
  });
}

template <bool is_store>
void remove_watchpoint(JavaThread& /*thread*/, Class& /*klass*/, Field& field) {
  change_and_update([&] {
    require(watchpoints.erase({&field, is_store}) != 0, JVMTI_ERROR_NOT_FOUND);
    clear_watchpoint(field);
  });
}

JVMTI_ROWS(add_breakpoint_functions) {
  using enum Capability;
  table.SetBreakpoint = function<add_breakpoint, Phases::Live, GenerateBreakpointEvents>;
  table.ClearBreakpoint = function<remove_breakpoint, Phases::Live, GenerateBreakpointEvents>;
  table.SetFieldAccessWatch = function<add_watchpoint<false>, Phases::Live, GenerateFieldAccessEvents>;
  table.ClearFieldAccessWatch = function<remove_watchpoint<false>, Phases::Live, GenerateFieldAccessEvents>;
  table.SetFieldModificationWatch = function<add_watchpoint<true>, Phases::Live, GenerateFieldModificationEvents>;
  table.ClearFieldModificationWatch = function<remove_watchpoint<true>, Phases::Live, GenerateFieldModificationEvents>;
}

}  // namespace

bool has_breakpoints() { return !breakpoints.empty(); }
bool has_watchpoints() { return !watchpoints.empty(); }
bool is_watched(const Field& field, bool is_store) { return watchpoints.contains({&field, is_store}); }

void clear_breakpoints_in(const Class& klass) {
  remove_breakpoints([&](const Breakpoint& each) { return each.first->holder == &klass; });
}

void drop_unowned_breakpoints() {
  using enum Capability;
  if (!has_breakpoints() && !has_watchpoints()) return;
  stop_the_world([] {
    remove_breakpoints([](const Breakpoint& /*each*/) { return !anyone_has(GenerateBreakpointEvents); });
    std::erase_if(watchpoints, [](const auto& entry) {
      const auto [field, is_store] = entry.first;
      const bool is_owned = anyone_has(is_store ? GenerateFieldModificationEvents : GenerateFieldAccessEvents);
      if (!is_owned) clear_watchpoint(*field);
      return !is_owned;
    });
  });
}

}  // namespace minispot::jvmti
