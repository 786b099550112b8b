#include "heap/references.h"

namespace minispot {

void ReferenceProcessor::begin_discovery(int64_t soft_lifetime) {
  is_discovering_ = layout_.referent != 0;
  soft_lifetime_ = soft_lifetime;
}

const Ref* ReferenceProcessor::discover(Object* reference) {
  if (!is_discovering_ || referent_of(reference) == 0) return nullptr;
  const ReferenceKind kind = reference->shape()->reference_kind;
  // `revive_finalizable` has made `next` point to the reference itself, which is how the library marks an inactive one.
  const bool is_being_finalized = kind == ReferenceKind::Final && reference->get<Ref>(layout_.next) != 0;
  if (is_being_finalized) return nullptr;
  if (kind == ReferenceKind::Soft) {
    const int64_t idle = soft_clock_ - reference->get<int64_t>(layout_.soft_timestamp);
    if (idle <= soft_lifetime_) return nullptr;
  }
  discovered(kind).push_back(reference);
  return &referent_of(reference);
}

void ReferenceProcessor::process(Tracer& tracer) {
  // A reference that only a finalizable object reaches stays strong until a later collection.
  is_discovering_ = false;
  clear_dead(ReferenceKind::Soft, tracer);
  clear_dead(ReferenceKind::Weak, tracer);
  revive_finalizable(tracer);
  tracer.trace_held_groups();  // What was revived may include a loader.
  clear_dead(ReferenceKind::Phantom, tracer);
}

void ReferenceProcessor::set_soft_clock(int64_t milliseconds) {
  if (layout_.soft_mirror == nullptr) return;
  soft_clock_ = milliseconds;
  decode(*layout_.soft_mirror)->put(layout_.soft_clock, milliseconds);
}

void ReferenceProcessor::clear_dead(ReferenceKind kind, Tracer& tracer) {
  for (Object* reference : discovered(kind)) {
    Ref& referent = referent_of(reference);
    if (tracer.is_alive(referent)) {
      tracer.keep_alive(referent);
    } else {
      referent = 0;
      make_pending(reference);
    }
  }
  discovered(kind).clear();
}

// All are judged before any is revived, so objects that refer to each other are finalized together.
void ReferenceProcessor::revive_finalizable(Tracer& tracer) {
  std::vector<Object*>& references = discovered(ReferenceKind::Final);
  for (Object* reference : references) {
    if (tracer.is_alive(referent_of(reference))) continue;
    reference->put_ref(layout_.next, reference);
    make_pending(reference);
  }
  for (Object* reference : references) tracer.keep_alive(referent_of(reference));
  references.clear();
}

void ReferenceProcessor::make_pending(Object* reference) {
  reference->put_ref(layout_.discovered, decode(pending_));
  pending_ = encode(reference);
}

}  // namespace minispot
