#include "runtime/threads/roots.h"

#include <array>

#include "heap/root_group.h"
#include "runtime/classes/unloading.h"
#include "runtime/code/compiled_method.h"
#include "runtime/code/frame_roots.h"
#include "runtime/code/sweeper.h"
#include "runtime/threads/collection.h"
#include "runtime/threads/threads.h"

namespace minispot {
namespace {

// Of fixed size, so that tables may be added from static initializers.
class RootTables {
 public:
  void add(RootTable table) { tables_.at(count_++) = table; }
  void visit(RefVisitor visitor) const {
    for (const RootTable table : std::span(tables_.data(), count_)) table(visitor);
  }

 private:
  static constexpr size_t kMaxTables = 16;

  std::array<RootTable, kMaxTables> tables_{};
  size_t count_ = 0;
};

constinit RootTables strong_tables;
constinit RootTables weak_tables;

void visit_thread_roots(JavaThread& thread, RefVisitor visitor) {
  visit_frame_roots(thread, visitor);
  thread.handles.visit(visitor);
  thread.jni_locals.visit(visitor);
  for (LockEntry& lock : thread.locks.entries()) visitor(lock.object);
  for (Ref* slot : {&thread.thread_object, &thread.pending_exception, &thread.awaited, &thread.stop_exception})
    visitor(*slot);
}

void visit_threads_and_tables(RefVisitor visitor) {
  for_each_thread([&](JavaThread& thread) {
    visit_through_stack_region([&](RefVisitor filter) { visit_thread_roots(thread, filter); }, visitor);
  });
  strong_tables.visit(visitor);
}

class YoungRoots final : public RootSet {
 public:
  void visit_strong(RefVisitor visitor) override {
    visit_threads_and_tables(visitor);
    for (CompiledMethod* code : code_installed_since_full_collection()) visit_object_constants(*code, visitor);
  }
  void visit_weak(RefVisitor visitor) override { weak_tables.visit(visitor); }
  void for_each_group_in_use(FunctionRef<void(RootGroup&)> action) override { RootGroup::for_each(action); }
};

class FullRoots final : public RootSet {
 public:
  FullRoots(CodeSweep& sweep, bool may_unload) : sweep_(sweep), may_unload_(may_unload) {}

  void visit_strong(RefVisitor visitor) override {
    visit_threads_and_tables(visitor);
    sweep_.visit_strong_constants(visitor);
  }
  void visit_weak(RefVisitor visitor) override {
    weak_tables.visit(visitor);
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

}  // namespace

void add_strong_roots(RootTable table) { strong_tables.add(table); }
void add_weak_roots(RootTable table) { weak_tables.add(table); }

void collect_with_runtime_roots(Heap& heap, Collection kind, bool may_unload) {
  if (kind == Collection::Young) {
    YoungRoots roots;
    return heap.collect(kind, roots);
  }
  CodeSweep sweep;
  FullRoots roots(sweep, may_unload);
  heap.collect(kind, roots);
  sweep.free_dead_code();
  note_full_collection_of_code();
  unload_dead_loaders();
}

}  // namespace minispot
