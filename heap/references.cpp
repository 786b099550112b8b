#include "heap/references.h"

namespace minispot {

void References::set_soft_clock(int64_t milliseconds) {
  if (layout_.soft_mirror == nullptr) return;
  soft_clock_ = milliseconds;
  decode(*layout_.soft_mirror)->put(layout_.soft_clock, milliseconds);
}

ReferenceProcessor::ReferenceProcessor(References& references, Tracer& tracer, int64_t soft_lifetime)
    : tracer_(tracer),
      pending_(references.pending_),
      layout_(references.layout_),
      soft_clock_(references.soft_clock_),
      soft_lifetime_(soft_lifetime),
      is_discovering_(layout_.referent != 0) {}

const Ref* ReferenceProcessor::discover(Object* reference) {
  if (!is_discovering_ || tracer_.is_alive(referent_of(reference))) return nullptr;
  const ReferenceKind kind = reference->shape()->reference_kind;
  if (kind == ReferenceKind::Final && is_being_finalized(reference)) return nullptr;
  if (kind == ReferenceKind::Soft && is_recently_read(reference)) return nullptr;
  discovered(kind).push_back(reference);
  return &referent_of(reference);
}

void ReferenceProcessor::process() {
  // A reference that only a finalizable object reaches stays strong until a later collection.
  is_discovering_ = false;
  keep_recently_read();
  clear_dead(ReferenceKind::Soft);
  clear_dead(ReferenceKind::Weak);
  revive_finalizable();
  tracer_.trace_held_groups();  // What was revived may include a loader.
  clear_dead(ReferenceKind::Phantom);
}

bool ReferenceProcessor::is_recently_read(const Object* soft_reference) const {
  return soft_clock_ - soft_reference->get<int64_t>(layout_.soft_timestamp) <= soft_lifetime_;
}

// During a concurrent marking, the program may have read one after it was discovered.
void ReferenceProcessor::keep_recently_read() {
  bool has_kept_any = false;
  for (const Object* reference : discovered(ReferenceKind::Soft)) {
    if (!is_recently_read(reference)) continue;
    tracer_.keep_alive(referent_of(reference));
    has_kept_any = true;
  }
  if (has_kept_any) tracer_.trace_held_groups();
}

void ReferenceProcessor::clear_dead(ReferenceKind kind) {
  for (Object* reference : discovered(kind)) {
    Ref& referent = referent_of(reference);
    if (tracer_.is_alive(referent)) {
      tracer_.keep_alive(referent);
    } else {
      referent = 0;
      make_pending(reference);
    }
  }
  discovered(kind).clear();
}

// All are judged before any is revived, so objects that refer to each other are finalized together.
void ReferenceProcessor::revive_finalizable() {
  std::vector<Object*>& references = discovered(ReferenceKind::Final);
  for (Object* reference : references) {
    if (tracer_.is_alive(referent_of(reference)) || is_being_finalized(reference)) continue;
    reference->put_ref(layout_.next, reference);
    make_pending(reference);
  }
  for (Object* reference : references) tracer_.keep_alive(referent_of(reference));
  references.clear();
}

void ReferenceProcessor::make_pending(Object* reference) {
  reference->put_ref(layout_.discovered, decode(pending_));
  pending_ = encode(reference);
}

}  // namespace minispot
