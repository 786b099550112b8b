#include "runtime/memory/roots.h"

#include "heap/root_group.h"
#include "runtime/classes/strings.h"
#include "runtime/classes/unloading.h"
#include "runtime/code/compiled_method.h"
#include "runtime/code/frame_roots.h"
#include "runtime/code/sweeper.h"
#include "runtime/threads/threads.h"

namespace minispot {
namespace {

void visit_all_threads(RefVisitor visitor) {
  for_each_thread([&](JavaThread& thread) {
    visit_through_stack_region([&](RefVisitor filter) { visit_thread_roots(thread, filter); }, visitor);
  });
}

class YoungRoots final : public RootSet {
 public:
  void visit_strong(RefVisitor visitor) override {
    visit_all_threads(visitor);
    for (CompiledMethod* code : recent_code()) visit_object_constants(*code, visitor);
  }
  void visit_weak(RefVisitor visitor) override { visit_young_interned_strings(visitor); }
  void for_each_group_in_use(FunctionRef<void(RootGroup&)> action) override { RootGroup::for_each(action); }
};

class FullRoots final : public RootSet {
 public:
  FullRoots(CodeSweep& sweep, bool may_unload) : sweep_(sweep), may_unload_(may_unload) {}

  void visit_strong(RefVisitor visitor) override {
    visit_all_threads(visitor);
    sweep_.visit_strong_constants(visitor);
  }
  void visit_weak(RefVisitor visitor) override {
    visit_interned_strings(visitor);
    sweep_.visit_weak_constants(visitor);
  }
  void for_each_group_in_use(FunctionRef<void(RootGroup&)> action) override {
    if (may_unload_) return sweep_.for_each_group_in_use(action);
    RootGroup::for_each(action);
  }

 private:
  CodeSweep& sweep_;
  bool may_unload_;
};

bool collect_with_all_roots(Heap& heap, Collection kind, bool may_unload) {
  CodeSweep sweep;
  FullRoots roots(sweep, may_unload);
  if (!heap.collect(kind, roots)) return false;
  sweep.free_dead_code();
  unload_dead_loaders();
  for_each_thread([](JavaThread& thread) { thread.jni_locals.trim(); });
  return true;
}

}  // namespace

void visit_thread_roots(JavaThread& thread, RefVisitor visitor) {
  visit_frame_roots(thread, visitor);
  thread.handles.visit(visitor);
  thread.jni_locals.visit(visitor);
  for (LockEntry& lock : thread.locks.entries()) visitor(lock.object);
  for (Ref* slot : {&thread.thread_object, &thread.running_thread, &thread.scoped_value_cache,
                    &thread.pending_exception, &thread.awaited, &thread.stop_exception, &thread.reported_exception}) {
    visitor(*slot);
  }
}

bool collect_with_runtime_roots(Heap& heap, Collection kind, bool may_unload) {
  YoungRoots young;
  const bool is_major =
      kind == Collection::Young ? heap.collect(kind, young) : collect_with_all_roots(heap, kind, may_unload);
  pass_over_old_code(heap.old_objects());
  tidy_interned_strings();
  return is_major;
}

void verify_with_runtime_roots(Heap& heap, std::string_view moment) {
  YoungRoots roots;
  heap.verify(roots, moment);
}

}  // namespace minispot
