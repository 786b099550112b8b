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

// A method; or, with a label, what is none: "collector", a stub's name, or a thread's that runs no Java.
struct SampledCode {
  int id = 0;
  MethodName method{};
  std::string_view label{};
};

// The frames of all samples make a tree. Ids count from 1, so a root's caller is 0.
struct SampledFrame {
  int id = 0;
  int caller = 0;
  int code = 0;
  int bci = 0;
  int line = -1;
  bool is_inlined = false;
};

// It stands for some processor time, or for some bytes of one class.
struct Sample {
  int frame = 0;
  bool is_in_java_thread = true;
  uint64_t nanoseconds = 0;
  uint64_t bytes = 0;
  std::string_view class_name{};
  // Of the innermost Java frame, if that is compiled.
  int tier = 0;
  int compile_id = 0;
  uint32_t pc = 0;
};

// The latest samples, with the code and the frames that no earlier one had.
struct Sampled {
  static constexpr EventKind kKind = EventKind::Sampled;

  std::span<const SampledCode> codes{};
  std::span<const SampledFrame> frames{};
  std::span<const Sample> samples{};
};

struct ClassLoaded {
  static constexpr EventKind kKind = EventKind::ClassLoaded;

  std::string_view name{};
  std::string_view source{};  // "jrt:/java.base", or a path or a URL.
};

}  // namespace minispot
