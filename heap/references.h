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

// What lasts from one collection to the next.
class References {
 public:
  void set_layout(const ReferenceLayout& layout) { layout_ = layout; }
  // After a collection: sets the clock that a SoftReference notes whenever it is read.
  void set_soft_clock(int64_t milliseconds);
  // A root.
  Ref& pending_list() { return pending_; }

 private:
  friend class ReferenceProcessor;

  ReferenceLayout layout_;
  int64_t soft_clock_ = 0;
  Ref pending_ = 0;
};

// For one trace. The references that it has discovered do not move until it has processed them.
class ReferenceProcessor {
 public:
  static constexpr int64_t kKeepAllSoftReferences = INT64_MAX;
  static constexpr int64_t kKeepNoSoftReferences = INT64_MIN;

  // A soft reference counts as strong if it was read within `soft_lifetime` milliseconds of the last collection.
  ReferenceProcessor(References& references, Tracer& tracer, int64_t soft_lifetime);

  // The slot that the collector must leave to `process`, or null if it can trace all of the object's fields. A
  // reference may be offered more than once.
  const Ref* discover(Object* reference);
  void process();

 private:
  Ref& referent_of(const Object* reference) const { return *reference->address_at<Ref>(layout_.referent); }
  // `revive_finalizable` makes `next` point to the reference itself, which is how the library marks an inactive one.
  bool is_being_finalized(const Object* reference) const { return reference->get<Ref>(layout_.next) != 0; }
  std::vector<Object*>& discovered(ReferenceKind kind) { return discovered_[static_cast<int>(kind)]; }
  bool is_recently_read(const Object* soft_reference) const;
  void keep_recently_read();
  void clear_dead(ReferenceKind kind);
  void revive_finalizable();
  void make_pending(Object* reference);

  Tracer& tracer_;
  Ref& pending_;
  const ReferenceLayout layout_;
  const int64_t soft_clock_;
  const int64_t soft_lifetime_;
  bool is_discovering_;
  std::vector<Object*> discovered_[static_cast<int>(ReferenceKind::Phantom) + 1];
};

}  // namespace minispot
