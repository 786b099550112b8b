// What happens while the program runs.
#pragma once

#include <span>

#include "base/compile_events.h"

namespace minispot {

// The value is as Java would write it. A reference is "null", "#3" for the rematerialized object with that id, a string
// in quotes, or its class and address.
struct NamedValue {
  std::string name{};  // A field's name, "[2]" for an element, or "local 1", "stack 0".
  std::string value{};
  std::string origin{};  // Where the compiled frame had it: "rsi", "[rbp-24]", "constant", "scalar #1".
};

struct RematerializedObject {
  int id = 0;
  std::string_view class_name{};
  std::span<const NamedValue> fields{};
  int locks = 0;  // How many times it was locked again.
};

struct RebuiltFrame {
  CodePosition position{};
  std::span<const NamedValue> values{};  // Its live locals and its operand stack.
};

struct Deoptimized {
  static constexpr EventKind kKind = EventKind::Deoptimized;

  CompileIdentity compilation{};
  std::string_view reason{};
  std::span<const RebuiltFrame> frames{};  // The innermost first.
  std::span<const RematerializedObject> objects{};
  uintptr_t pc = 0;  // Just after the call at which the compiled frame stopped.
};

// A concurrent marking has three kinds of pause. A short one needs only the last.
enum class CollectionPhase : uint8_t { Young, Full, MarkStart, Mark, MarkEnd, Evacuate };

constexpr std::string_view name_of(CollectionPhase phase) {
  constexpr std::string_view kNames[] = {"Young", "Full", "Mark Start", "Mark", "Mark End", "Evacuate"};
  return kNames[static_cast<int>(phase)];
}

struct Collected {
  static constexpr EventKind kKind = EventKind::Collected;

  uint64_t number = 0;  // Among all collections, from 0. A marking gets a number of its own when it ends.
  CollectionPhase phase{};
  std::string_view cause{};  // "Allocation Failure", "System.gc()"
  size_t used_before = 0;
  size_t used_after = 0;
  size_t capacity = 0;
  uint64_t nanoseconds = 0;
};

struct ClassLoaded {
  static constexpr EventKind kKind = EventKind::ClassLoaded;

  std::string_view name{};
  std::string_view source{};  // "jrt:/java.base", or a path or a URL.
};

}  // namespace minispot
