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

#include <memory_resource>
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
  // Without, it is left out, so that the continuation goes on by returning from it.
  Freezer(JavaThread& thread, CodeAddress resume);
  Freezer(const Freezer&) = delete;

  // False if a frame of the VM or of native code is in the way. Then call nothing else.
  bool can_freeze() const { return can_freeze_; }
  // May collect, and throws OutOfMemoryError. No safepoint may follow, unless all frames have been thawed.
  void make_room();
  // Nothing may touch the frames afterwards. No safepoint.
  void freeze();

 private:
  struct PlannedFrame {
    std::byte* sp;
    std::byte* fp;
    CodeAddress pc;           // null for the one on the stack
    CompiledMethod* code;     // or null
    uint32_t references_end;  // in `references_`
    uint8_t traits;
  };
  struct PlannedReference {
    void* slot;
    int32_t place;
  };

  bool plan(CodeAddress resume);
  void plan_frame(const Frame& frame, std::byte* sp, CodeAddress pc);
  void make_room_for_plan();
  size_t record_ints() const;

  JavaThread& thread_;
  ContinuationEntry& entry_;
  HandleScope handles_;
  std::array<std::byte, 1536> buffer_;  // most yields need no more
  std::pmr::monotonic_buffer_resource memory_{buffer_.data(), buffer_.size()};
  std::pmr::vector<PlannedFrame> frames_{&memory_};
  std::pmr::vector<PlannedReference> references_{&memory_};
  CodeAddress resume_;
  uint32_t planned_gap_;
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

 private:
  std::vector<std::byte> stack_;
  Frame newest_;
};

}  // namespace minispot
