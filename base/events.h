// The event log. No part of the VM prints what it decides: it reports a typed event, and listeners (explain/, tests)
// turn events into text. The types are in compile_events.h, optimizer_events.h and runtime_events.h.
//
//     if (wants<ClassLoaded>()) report(ClassLoaded{.name = name, .source = source});
//
// An event only borrows its text and lists, until `report` returns. Listeners never run Java or reach a safepoint.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/function_ref.h"

namespace minispot {

struct ClassFile;
struct CodeInfo;

enum class EventKind : uint8_t {
  CompileStarted,
  CompileFinished,
  CodeRetired,
  LirAllocated,
  CodeEmitted,
  InlineDecided,
  AllocationAnalyzed,
  LockEliminated,
  GraphAfterPass,
  Deoptimized,
  Collected,
  ClassLoaded,
  BetsMade,
  MethodCounted,
  Sampled,
  Noted,
};

using EventMask = uint32_t;
constexpr EventMask mask_of(EventKind kind) { return EventMask{1} << static_cast<int>(kind); }

// Classes are named as in class files throughout: "java/lang/String", "[I".
// runtime/classes/event_names.h makes these two from a Method.
struct MethodName {
  std::string_view holder{};
  std::string_view name{};
  std::string_view descriptor{};
  int bytecode_size = 0;
  const ClassFile* file = nullptr;  // For listings; both null if it has no bytecode.
  const CodeInfo* code = nullptr;
};

struct CodePosition {
  MethodName method{};
  int bci = 0;
  int line = -1;
};

// The calls through which a position was inlined, the innermost first.
using Callers = std::vector<CodePosition>;

// Text that is costly to make, so it is made only if a listener calls for it. It borrows its lambda: write the lambda
// inside the call of `report`, or name it first. Each line ends in a newline.
using LazyText = FunctionRef<std::string()>;

// An event of any type.
struct AnyEvent {
  template <typename Event>
  const Event& as() const {
    return *static_cast<const Event*>(data);
  }

  EventKind kind;
  const void* data;
};

class EventListener {
 public:
  virtual ~EventListener() = default;
  // Called on the reporting thread, perhaps on several at once.
  virtual void on_event(AnyEvent event) = 0;
  // Of the compilation that this thread is at, if it listens for CodeEmitted.
  virtual bool reads_assembly() const { return true; }
};

// Only while no other thread reports.
void add_listener(EventListener& listener, EventMask kinds);
void remove_listener(EventListener& listener);
// Only while no other thread reports the kinds that come or go.
void change_interests(const EventListener& listener, EventMask kinds);

extern EventMask wanted_events;
void dispatch(AnyEvent event);

// Whether notes on this thread's compilation would be read. They are made with the code, so they cannot be lazy.
bool is_assembly_read();

template <typename Event>
bool wants() {
  return (wanted_events & mask_of(Event::kKind)) != 0;
}

template <typename Event>
void report(const Event& event) {
  if (wants<Event>()) dispatch({Event::kKind, &event});
}

}  // namespace minispot
