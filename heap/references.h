// Soft, weak, final and phantom references.
//
// While it traces, a collector offers each Reference to `discover`, and leaves the referent of one that is taken.
// `process` then settles them from the strongest kind to the weakest, and chains those whose referent died onto the
// pending list, from which Java's Reference Handler enqueues them.
#pragma once

#include <cstdint>
#include <vector>

#include "heap/reference_layout.h"

namespace minispot {

// What reference processing needs of a collector.
class Tracer {
 public:
  virtual ~Tracer() = default;

  virtual bool is_alive(Ref ref) const = 0;
  // Traces from the slot, to the end, and updates it if its object has moved.
  virtual void keep_alive(Ref& slot) = 0;
  // Traces what live objects keep other than through their fields: the root groups that they hold.
  virtual void trace_held_groups() {}
};

class ReferenceProcessor {
 public:
  static constexpr int64_t kKeepAllSoftReferences = INT64_MAX;
  static constexpr int64_t kKeepNoSoftReferences = INT64_MIN;

  void set_layout(const ReferenceLayout& layout) { layout_ = layout; }

  // A soft reference counts as strong if it was read within `soft_lifetime` milliseconds of the last collection.
  void begin_discovery(int64_t soft_lifetime);
  // The slot that the collector must leave to `process`, or null if all of the object's fields are strong.
  const Ref* discover(Object* reference);
  void process(Tracer& tracer);
  // After a collection: sets the clock that a SoftReference notes whenever it is read.
  void set_soft_clock(int64_t milliseconds);

  // A root.
  Ref& pending_list() { return pending_; }

 private:
  Ref& referent_of(const Object* reference) const { return *reference->address_at<Ref>(layout_.referent); }
  std::vector<Object*>& discovered(ReferenceKind kind) { return discovered_[static_cast<int>(kind)]; }
  void clear_dead(ReferenceKind kind, Tracer& tracer);
  void revive_finalizable(Tracer& tracer);
  void make_pending(Object* reference);

  ReferenceLayout layout_;
  bool is_discovering_ = false;
  int64_t soft_lifetime_ = 0;
  int64_t soft_clock_ = 0;
  std::vector<Object*> discovered_[static_cast<int>(ReferenceKind::Phantom) + 1];
  Ref pending_ = 0;
};

}  // namespace minispot
