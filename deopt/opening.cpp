#include "deopt/opening.h"

#include <algorithm>

#include "base/arena.h"
#include "deopt/rematerializer.h"
#include "runtime/code/interpreter_frame.h"
#include "runtime/code/opened_frame.h"
#include "runtime/continuations/continuation_entry.h"
#include "runtime/memory/roots.h"
#include "runtime/threads/java_thread.h"
#include "runtime/threads/wait_queues.h"

namespace minispot {
namespace {

bool is_closed(const Frame& frame) { return frame.can_deoptimize() && !frame.is_opened(); }

// Eviction. Only the thread's roots refer to its region. The frames that made the objects would store into them as if
// they were still there, so they are marked first.
void evict_stack_objects(JavaThread& thread, JavaThread& owner) {
  const HandleScope scope(thread);
  StackObjects objects(thread);
  std::vector<Ref> roots;
  visit_thread_roots(owner, [&](Ref root) { roots.push_back(root); });
  for (const Ref root : roots) objects.reach(root);
  objects.copy_contents();
  visit_thread_roots(owner, [&](Ref& root) { root = objects.moved(root); });
}

// Either nobody else knows the object, or the lock is a nested one, which the thread may have given up in Object.wait.
// The entry goes among those of the frame's own continuation, or of the carrier.
void lock_for(JavaThread& owner, const Frame& frame, Object* object) {
  LockStack& locks = owner.locks;
  size_t place = locks.entries().size();
  for (ContinuationEntry* inner = owner.continuation; inner != nullptr && inner->fp() < frame.fp();
       inner = inner->outer) {
    place = inner->outer_locks++ - (inner->carries_locks ? 1 : 0);
  }
  const bool is_nested = std::ranges::count(locks.entries().first(place), encode(object), &LockEntry::object) != 0;
  locks.push({encode(object), is_nested || !try_lock(object) ? 1U : 0U});
  std::rotate(locks.base + place, locks.top - 1, locks.top);
}

void open_frame(JavaThread& thread, const Frame& frame, JavaThread* owner) {
  const HandleScope scope(thread);
  Arena arena;
  const DebugSite site = frame.unpack_site(arena);
  Rematerializer values(thread, frame, site);
  values.rematerialize(Handle<Object>(thread.handles.push(nullptr)));
  const OpenedFrame opened(frame, site);
  opened.attach(opened.new_record(thread));
  for (size_t i = 0; i < site.objects.size(); i++) opened.set_object(i, values.object(i));
  if (owner == nullptr) return;
  values.for_each_elided_lock([&](Object* object) { lock_for(*owner, frame, object); });
  opened.set_relocked();
}

void for_each_closed_frame(Frame frame, FunctionRef<void(const Frame&)> visit) {
  for (; !frame.is_end(); frame = frame.caller()) {
    if (is_closed(frame)) visit(frame);
  }
}

const DebugScope& scope_of(const JavaFrames& frame, const DebugSite& site) {
  return site.scopes.rbegin()[frame.inline_depth()];
}

}  // namespace

void open_frames(JavaThread& thread, JavaThread& owner) {
  GUARANTEE(!owner.is_deoptimizing);
  if (!has_closed_frames(owner)) return;
  for_each_closed_frame(Frame::newest(owner), [](const Frame& frame) { frame.deoptimize_on_return(); });
  evict_stack_objects(thread, owner);
  for_each_closed_frame(Frame::newest(owner), [&](const Frame& frame) { open_frame(thread, frame, &owner); });
}

void open_frames(JavaThread& thread, const Frame& newest) {
  for_each_closed_frame(newest, [&](const Frame& frame) { open_frame(thread, frame, nullptr); });
}

bool has_closed_frames(const JavaThread& thread) {
  Frame frame = Frame::newest(thread);
  while (!frame.is_end() && !is_closed(frame)) frame = frame.caller();
  return !frame.is_end();
}

std::optional<JavaValue> read_local(JavaThread& thread, const JavaFrames& frame, int slot) {
  const Frame& physical = frame.physical_frame();
  if (physical.kind() == FrameKind::Interpreted)
    return static_cast<int64_t>(InterpreterFrame(physical.fp()).local(slot));
  const HandleScope scope(thread);
  Arena arena;
  const DebugSite site = physical.unpack_site(arena);
  const DebugScope& own = scope_of(frame, site);
  if (slot >= std::ssize(own.locals) || own.locals[slot].kind == DebugValue::Kind::Dead) return std::nullopt;
  Rematerializer values(thread, physical, site);
  if (physical.is_opened()) values.rematerialize({});
  return static_cast<int64_t>(values.read_local(own, slot));
}

bool write_local(const JavaFrames& frame, int slot, BasicType type, JavaValue value) {
  const Frame& physical = frame.physical_frame();
  if (physical.kind() == FrameKind::Interpreted) {
    InterpreterFrame(physical.fp()).local(slot) = value.bits;
    return true;
  }
  if (!physical.is_opened()) return false;
  Arena arena;
  const DebugSite site = physical.unpack_site(arena);
  OpenedFrame(physical, site).change_local(scope_of(frame, site), slot, type, value);
  return true;
}

}  // namespace minispot
