// Describes a site to the runtime: its reference map, and its scopes with each value's location.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "base/function_ref.h"
#include "jit/regalloc/allocation.h"
#include "runtime/code/debug_info_writer.h"

namespace minispot::lir {

class SiteRecorder {
 public:
  // Gives a root's index in the code's table of object constants.
  using ObjectIndexer = FunctionRef<uint32_t(const uint32_t*)>;

  struct Site {
    const Instruction* instruction;  // the one in a block that `state` belongs to
    const State* state;
    uint32_t return_offset;
    TrapReason reason;
  };

  SiteRecorder(const Allocation& allocation, DebugInfoWriter& writer);

  // A landing pad may not be emitted yet, so sites are described at the end.
  void note(const Site& site);
  void record_all(FunctionRef<uint32_t(const Block*)> offset_of, ObjectIndexer index_of_object);
  void record(ImplicitNullCheck check) { writer_.add_implicit_null_check(check); }
  bool is_sampled() const { return is_sampled_; }
  // For samples: the code from `offset` on is for that position.
  void mark(uint32_t offset, const SourcePosition* position) {
    if (is_sampled_ && position != nullptr) writer_.add_mark({offset, index_of(position)});
  }

 private:
  void record_site(DebugSite site, const State* state, const Step& step);
  uint32_t index_of(const SourcePosition* position);
  Location location_of(Value value, Place place) const;
  void add_reference(Value value, Place place);
  void add_scopes(const State& state, bool with_values);
  std::span<const DebugValue> describe_all(std::span<Value> values);
  DebugValue describe(Value value);
  DebugValue describe_scalar_object(Value object);

  const Allocation& allocation_;
  DebugInfoWriter& writer_;
  Arena& arena_;
  const bool is_sampled_;
  std::vector<Site> noted_;
  std::span<Place> places_;                       // by value, at the site in hand
  std::optional<ObjectIndexer> index_of_object_;  // during record_all
  std::vector<LiveReference> references_;
  std::vector<DebugScope> scopes_;
  std::vector<ScalarObject> objects_;
  std::vector<Value> object_values_;
  std::unordered_map<const SourcePosition*, uint32_t> position_indices_;
};

}  // namespace minispot::lir
