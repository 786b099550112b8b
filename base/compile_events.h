// The events of a compilation's life. All that a thread reports between CompileStarted and CompileFinished belongs to
// that compilation.
#pragma once

#include "base/events.h"

namespace minispot {

struct CompileIdentity {
  static constexpr int kNotOsr = -1;

  int id = 0;
  int tier = 0;
  MethodName method{};
  int osr_bci = kNotOsr;
  bool is_synchronized = false;
  bool has_handlers = false;
  bool is_native = false;
};

struct CompileStarted {
  static constexpr EventKind kKind = EventKind::CompileStarted;

  CompileIdentity compilation{};
  bool is_blocking = false;  // A Java thread waits for it.
};

struct CompileFinished {
  static constexpr EventKind kKind = EventKind::CompileFinished;
  enum class Outcome : uint8_t {
    Installed,
    Declined,  // The compiler gave up.
    Outdated,  // An assumption broke before the code was installed.
  };

  Outcome outcome = Outcome::Installed;
  std::string_view reason{};  // Unless it was installed.
  size_t code_size = 0;
};

struct CodeRetired {
  static constexpr EventKind kKind = EventKind::CodeRetired;

  CompileIdentity compilation{};
  bool is_freed = false;  // "made zombie"; otherwise "made not entrant".
  std::string_view reason{};
};

// The LIR, with its registers.
struct LirAllocated {
  static constexpr EventKind kKind = EventKind::LirAllocated;

  LazyText text;
};

// The annotated disassembly of a compilation, or of other generated code, which has a name.
struct CodeEmitted {
  static constexpr EventKind kKind = EventKind::CodeEmitted;
  static constexpr std::string_view kInterpreter = "interpreter";

  LazyText text;
  std::string_view name{};
};

}  // namespace minispot
