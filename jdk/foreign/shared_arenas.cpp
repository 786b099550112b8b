// Closing an arena that other threads may be using.
//
// An access is a method marked @Scoped: it reads that the arena is open, and then touches the memory. The library has
// marked the arena as closed, and frees the memory when this returns. So each thread has to be seen once outside all
// such methods; they are short, and never wait. From then on it reads the mark, unless C2 has moved the check out of
// a loop, and such a frame is deoptimized.
#include <chrono>
#include <thread>
#include <unordered_set>

#include "jdk/vm_natives.h"
#include "runtime/code/stack_walk.h"
#include "runtime/threads/safepoint.h"

namespace minispot {
namespace {

bool is_in_scoped_access(const JavaThread& thread) {
  // The library's deepest are those of vectors, which may link a lambda on the way.
  constexpr int kSearchedFrames = 100;
  bool found = false;
  Frame frame = Frame::newest(thread);
  for (int searched = 0; searched < kSearchedFrames && !frame.is_end(); searched++, frame = frame.caller()) {
    for_each_method_in(frame, [&](const Method& method) { found |= method.hints.has(Hint::Scoped); });
  }
  return found;
}

// Code reads all memory anew after a call of a method, so only the frame that has polled or allocated matters.
void forget_earlier_checks(const JavaThread& thread) {
  const Frame exit = Frame::newest(thread);
  if (exit.kind() != FrameKind::Exit || exit.is_entering_method()) return;
  const Frame frame = exit.caller();
  if (frame.kind() != FrameKind::Compiled || !frame.compiled_method().has_scoped_access) return;
  if (frame.site().resume != Resume::Never) frame.deoptimize_on_return();
}

void wait_for_accesses(JavaThread& thread) {
  constexpr std::chrono::microseconds kTimeToLeave(20);
  std::unordered_set<const JavaThread*> inside;
  const auto look_at = [&](const JavaThread& other) {
    if (is_in_scoped_access(other)) {
      inside.insert(&other);
    } else {
      forget_earlier_checks(other);
    }
  };
  handshake([&](const JavaThread& other) { return &other != &thread; }, look_at);
  while (!inside.empty()) {
    {
      const SafeScope safe(thread);
      std::this_thread::sleep_for(kTimeToLeave);
    }
    const std::unordered_set<const JavaThread*> earlier = std::exchange(inside, {});
    handshake([&](const JavaThread& other) { return earlier.contains(&other); }, look_at);
  }
}

bool close_unless_used(JavaThread& thread, Unused /*self*/, Unused /*session*/) {
  wait_for_accesses(thread);
  return true;
}

// No thread is made to throw the error: one that is past its check ends its access.
void close_or_interrupt(JavaThread& thread, Unused /*self*/, Unused /*session*/, Unused /*error*/) {
  wait_for_accesses(thread);
}

}  // namespace

const VmNatives kSharedArenaNatives = {
    {"jdk/internal/misc/ScopedMemoryAccess",
     {
         {"registerNatives", direct<do_nothing>},
         {"closeScope0", direct<close_unless_used>, "(Ljdk/internal/foreign/MemorySessionImpl;)Z"},
         {"closeScope0", direct<close_or_interrupt>,
          "(Ljdk/internal/foreign/MemorySessionImpl;Ljdk/internal/misc/ScopedMemoryAccess$ScopedAccessError;)V"},
     }},
};

}  // namespace minispot
