// A continuation's suspended frames, in the heap.
//
// A StackChunk has two arrays, which fill from their ends. `records`, an int[], has a record for each frame, the newest
// first, from index `sp`. `references`, an Object[], has what the frames refer to, in the same order. So the collector
// sees ordinary objects, and knows nothing of continuations.
//
//     record:   header | where each of its references goes | its pc, and its bytes up to its rbp
//
// A frame holds no address of the stack but the saved rbp, which thawing makes anew, and the interpreter's top of
// stack, which a record has relative to rbp.
#pragma once

#include <optional>
#include <vector>

#include "heap/handles.h"
#include "runtime/code/frame.h"

namespace minispot {

struct ContinuationEntry;
struct MonitorWait;

// Null until the continuation first yields.
Object* chunk_of(const Object* continuation);
// What its frames take on a stack.
uint32_t stack_bytes_of(const Object* chunk);
// Null unless its thread is suspended for a monitor.
MonitorWait* monitor_wait_of(const Object* chunk);
void set_monitor_wait(Object* chunk, MonitorWait* wait);

// Moves the thawed frames of the thread's innermost continuation, and its locks, into the chunk.
class Freezer {
 public:
  // With `resume`, the newest frame is kept, which is an exit frame or a native method's, and goes on at that pc.
  // Without, it is left out with doYield's below it, so that the continuation goes on by returning from that.
  Freezer(JavaThread& thread, CodeAddress resume);
  Freezer(const Freezer&) = delete;

  // False if a frame of the VM or of native code is in the way. Then call nothing else.
  bool can_freeze() const { return can_freeze_; }
  // Whether the frames can be frozen straight away, with no safepoint before.
  bool has_room() const;
  // May collect, and throws OutOfMemoryError. Safepoints may follow only if all frames have been thawed.
  void make_room();
  // Nothing may touch the frames afterwards. No safepoint.
  void freeze();

 private:
  // Calls `visit(shape, sp, fp)` for each frame, the newest first. False if one cannot be frozen.
  template <typename Visit>
  bool for_each_frame(Visit visit) const;
  bool measure();

  JavaThread& thread_;
  ContinuationEntry& entry_;
  CodeAddress resume_;
  std::optional<HandleScope> keepers_;
  uint32_t gap_;  // when the rest was measured
  uint32_t record_ints_;
  uint32_t reference_count_;
  bool lacks_keeper_;
  bool can_freeze_;
};

// Puts the locks that left with the continuation back on the lock stack.
void thaw_locks(JavaThread& thread, Object* chunk);
// Moves a few frames into the gap. At the gap's old end they leave a link to the newest of them. No safepoint.
void thaw_frames(ContinuationEntry& entry);

// A copy of the frames of a continuation that is not mounted, for a stack walk. Its references are good until the next
// safepoint, and its methods for as long as the continuation stays suspended.
class SuspendedFrames {
 public:
  explicit SuspendedFrames(const Object* continuation);
  const Frame& newest() const { return newest_; }
  // Makes the chunk hold the copy, as it has been changed, and ends its use. In `stop_the_world_to_allocate`.
  void write_back(JavaThread& thread, Object* continuation);

 private:
  std::vector<std::byte> stack_;
  Frame newest_;
};

}  // namespace minispot
