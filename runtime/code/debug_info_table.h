// The packed debug info of one compiled method. What stack traces, unwinding and the collector need is quick to reach;
// the values that only deoptimization needs are a stream of variable-length numbers.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "base/function_ref.h"
#include "runtime/code/debug_info.h"
#include "runtime/code/debug_stream.h"

namespace minispot {

class Arena;

inline constexpr uint32_t kNoPosition = UINT32_MAX;

// A link of an inlining chain.
struct PackedPosition {
  uint32_t body_address;  // a low address
  uint32_t caller;        // an index, or kNoPosition
  int32_t bci;

  MethodBody& body() const { return *reinterpret_cast<MethodBody*>(uintptr_t{body_address}); }
  bool operator==(const PackedPosition&) const = default;
};

struct PackedSite {
  uint32_t return_offset;
  uint32_t landing_offset;
  uint32_t position;    // of the innermost scope, or kNoPosition
  uint32_t references;  // an offset in the stream
  uint32_t state;       // an offset in the stream
  Resume resume;
  TrapReason reason;
  bool has_handlers;  // some scope's bci lies in the range of a handler
  bool has_monitors;
};

// The code from `offset` on, up to the next mark, is for that position.
struct PositionMark {
  uint32_t offset;
  uint32_t position;
};

struct DebugInfoTable {
  std::span<const PackedSite> sites;  // sorted
  std::span<const PackedPosition> positions;
  std::span<const ImplicitNullCheck> null_checks;  // sorted
  std::span<const PositionMark> marks;             // sorted; only in code that was made while samples are taken
  const uint8_t* stream;

  const PackedSite* site_at(uint32_t return_offset) const;
  // For any offset: by the marks, or else by the next site. It may be kNoPosition.
  uint32_t position_near(uint32_t offset) const;
  std::optional<uint32_t> null_check_continuation(uint32_t fault_offset) const;
  // Inline, since every yield of a virtual thread does this.
  template <typename Visit>
  void for_each_reference(const PackedSite& site, Visit visit) const {
    DebugStreamReader in(stream + site.references);
    for (uint64_t left = in.number(); left > 0; left--) {
      const Location location = in.location();
      visit(LiveReference{location, in.number() != 0});
    }
  }
  // Those that were not eliminated, oldest first, each with its scope's depth: 0 for the innermost.
  void for_each_real_lock(const PackedSite& site, FunctionRef<void(int, const DebugValue&)> visit) const;
  // All that the compiler said, but for the references.
  DebugSite unpack(const PackedSite& site, Arena& arena) const;
};

}  // namespace minispot
