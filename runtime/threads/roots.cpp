#include "runtime/threads/roots.h"

#include <array>

#include "runtime/classes/class.h"
#include "runtime/code/frame_roots.h"
#include "runtime/code/stack_walk.h"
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
  std::array<RootTable, 16> tables_{};
  size_t count_ = 0;
};

constinit RootTables strong_tables;
constinit RootTables weak_tables;

void visit_thread_roots(JavaThread& thread, RefVisitor visitor) {
  visit_frame_roots(thread, visitor);
  thread.handles.visit(visitor);
  thread.jni_locals.visit(visitor);
  for (LockEntry& lock : thread.locks.entries()) visitor(lock.object);
  for (Ref* slot : {&thread.thread_object, &thread.pending_exception, &thread.result, &thread.awaited}) visitor(*slot);
}

class RuntimeRoots final : public RootSet {
 public:
  void visit_strong(RefVisitor visitor) override {
    for_each_thread([&](JavaThread& thread) { visit_thread_roots(thread, visitor); });
    visit_code_roots(visitor);
    strong_tables.visit(visitor);
  }

  void visit_weak(RefVisitor visitor) override { weak_tables.visit(visitor); }

  void for_each_group_in_use(FunctionRef<void(RootGroup&)> action) override {
    for_each_thread([&](const JavaThread& thread) {
      for (JavaFrames frames(thread); !frames.done(); frames.next()) {
        if (RootGroup* group = frames.method().holder->root_group) action(*group);
      }
    });
  }
};

}  // namespace

void add_strong_roots(RootTable table) { strong_tables.add(table); }
void add_weak_roots(RootTable table) { weak_tables.add(table); }

RootSet& runtime_roots() {
  static auto* roots = new RuntimeRoots;
  return *roots;
}

}  // namespace minispot
