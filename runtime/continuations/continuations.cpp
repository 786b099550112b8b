#include "runtime/continuations/continuations.h"

#include "runtime/classes/known_fields.h"
#include "runtime/code/stack_overflow.h"
#include "runtime/continuations/stack_chunk.h"
#include "runtime/continuations/suspended_monitors.h"
#include "runtime/continuations/virtual_threads.h"
#include "runtime/debugging/debugger.h"
#include "runtime/exceptions.h"
#include "runtime/threads/monitors.h"

namespace minispot {
namespace {

// The frames passed their checks where they were made. Here they may reach into the headroom, so that a thread that has
// yielded near the limit can go on on a carrier whose own frames are a little larger.
bool has_room_for(const JavaThread& thread, ContinuationEntry& entry, size_t bytes) {
  return reinterpret_cast<uintptr_t>(entry.base()) >= thread.stack_end + thread.stack_headroom * 3 / 4 + bytes;
}

Pinned why_pinned_by_state(const JavaThread& thread, const ContinuationEntry& entry) {
  if (entry.pins != 0) return Pinned::InCriticalSection;
  return !entry.carries_locks && thread.locks.entries().size() > entry.outer_locks ? Pinned::ByMonitor : Pinned::No;
}

uint64_t mount(JavaThread& thread, ContinuationEntry& entry) {
  const auto chunk = [&] { return chunk_of(decode(entry.continuation)); };
  const uint32_t bytes = chunk() != nullptr ? stack_bytes_of(chunk()) : 0;
  if (!has_room_for(thread, entry, bytes)) {
    raise_stack_overflow(thread);
    return kStaysSuspended;
  }
  const bool awaits_monitor = bytes != 0 && monitor_wait_of(chunk()) != nullptr;
  if (awaits_monitor && !lock_awaited_monitor(thread, *monitor_wait_of(chunk()))) return kStaysSuspended;

  entry.carries_locks = entry.is_virtual_thread != 0 && virtual_threads_own_monitors();
  if (entry.carries_locks) {
    if (!thread.locks.entries().empty()) thread.locks.forget_hints();
    thread.locks.push({});
  }
  entry.outer_locks = thread.locks.entries().size();
  entry.pins = 0;
  entry.outer = std::exchange(thread.continuation, &entry);
  entry.outer_region_limit = std::exchange(thread.stack_region.frame_limit, UINTPTR_MAX);
  entry.gap = bytes;
  if (bytes != 0 && entry.carries_locks) thaw_locks(thread, chunk());
  return awaits_monitor ? end_monitor_wait(thread, chunk()) : 0;
}

}  // namespace

uint64_t mount_continuation(JavaThread& thread, std::byte* entry_fp) {
  ContinuationEntry& entry = ContinuationEntry::of_frame(entry_fp);
  Debugger* debugger = entry.is_virtual_thread != 0 ? debugging.debugger.load() : nullptr;
  if (debugger == nullptr) return mount(thread, entry);
  debugger->before_mounting(thread);
  const uint64_t result = mount(thread, entry);
  debugger->stack_switched(thread);
  return result;
}

void unmount_continuation(JavaThread& thread) {
  const ContinuationEntry& entry = *thread.continuation;
  if (entry.carries_locks) {
    // JNI code may have left some.
    while (thread.locks.top[-1].object != 0)
      std::ignore = try_monitor_exit(thread, decode(thread.locks.top[-1].object));
    thread.locks.top--;
  }
  thread.stack_region.frame_limit = entry.outer_region_limit;
  thread.continuation = entry.outer;
  if (Debugger* debugger = debugging.debugger) debugger->stack_switched(thread);
}

Pinned yield_continuation(JavaThread& thread) {
  if (const Pinned pinned = why_pinned_by_state(thread, *thread.continuation); pinned != Pinned::No) return pinned;
  Freezer freezer(thread, /*resume=*/nullptr);
  if (!freezer.can_freeze()) return Pinned::ByNativeFrame;
  try {
    if (!freezer.has_room()) freezer.make_room();
  } catch (const JavaException&) {
    // Waiting on the carrier needs no memory. Only the library whose threads carry their locks knows this reason.
    if (!thread.continuation->carries_locks) throw;
    take_pending_exception(thread);
    return Pinned::ByException;
  }
  freezer.freeze();
  return Pinned::No;
}

Pinned why_pinned(JavaThread& thread, const Object* scope) {
  if (thread.continuation == nullptr) return Pinned::No;
  for (Frame frame = Frame::newest(thread).caller(); !frame.is_end(); frame = frame.caller()) {
    if (frame.kind() == FrameKind::Entry) return Pinned::ByNativeFrame;
    if (frame.kind() != FrameKind::ContinuationEntry) continue;
    const ContinuationEntry& entry = ContinuationEntry::of_frame(frame.fp());
    const Pinned pinned = why_pinned_by_state(thread, entry);
    const bool is_last =
        entry.outer == nullptr || decode(entry.continuation)->get_ref(known_fields.Continuation_scope) == scope;
    if (pinned != Pinned::No || is_last) return pinned;
  }
  return Pinned::No;
}

void suspend(JavaThread& thread, Freezer& freezer) {
  freezer.freeze();
  thread.pending_exception = kSuspension;
}

ContinuationEntry* entry_of_virtual_thread(const JavaThread& thread) {
  ContinuationEntry* entry = thread.continuation;
  while (entry != nullptr && entry->is_virtual_thread == 0) entry = entry->outer;
  return entry;
}

}  // namespace minispot
