// What the application cache remembers of earlier runs, as the rest of the VM asks for it. image/ implements it.
//
// The cache saves no class. It gives a class the address that it had before, if it is built from the same things. So an
// address stands for one class in all runs, and saved code and profiles may name classes that are not loaded yet.
#pragma once

#include <optional>
#include <vector>

#include "base/function_ref.h"
#include "classfile/bytes.h"
#include "runtime/classes/early_verification.h"

namespace minispot {

class MetadataArena;
struct HeatCounters;
struct MethodBody;
struct MethodCounters;

// Any thread may call these. None reaches a safepoint.
class EarlierRuns {
 public:
  // Has `build` make a class at a fixed address; null if there is no room. `bytes` and `circumstances` are all that
  // decides the result.
  virtual Class* place(ByteSpan bytes, ByteSpan circumstances, FunctionRef<Class*(MetadataArena&)> build) = 0;
  // As take_early_verdict.
  virtual std::optional<std::vector<AssumedSubtype>> verdict_on(const Class& klass) = 0;

  // Installs the method's saved code, if it has any. That code counts at a fixed address, so `move_counters` is called
  // first, and may refuse. The caller is a Java thread.
  virtual void install_code(MethodBody& body, FunctionRef<bool(MethodCounters&)> move_counters) = 0;
  // How much the method's saved profile has seen; nothing if it has none.
  virtual std::optional<HeatCounters> profiled_heat(const MethodBody& body) = 0;
  // Adds the saved profile to the method's own, once. The caller keeps classes from being unloaded.
  virtual void recall_profile(MethodBody& body) = 0;

 protected:
  ~EarlierRuns() = default;
};

// Null unless the run reads or fills a cache.
inline EarlierRuns* earlier_runs = nullptr;

}  // namespace minispot
