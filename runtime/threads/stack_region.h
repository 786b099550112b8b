// Where compiled code keeps the objects that outlive no frame.
//
// References are 32 bits, so they cannot point into a thread's stack. Instead a region of low memory mirrors the
// stack, with one word for each of its bytes:
//
//     reference = rbp + bias - depth          (0 < depth <= the frame's size)
//
// A frame thus owns its part for exactly as long as it lives, and returning or unwinding has nothing to release.
// Frames below `frame_limit` have no part, and use the heap. The heap never points into a region, and a collector
// never sees such a reference: the objects that a thread's roots reach there count as further roots.
#pragma once

#include <cstdint>

#include "heap/mutator.h"

namespace minispot {

struct StackRegion {
  static constexpr size_t kMaxFrameWords = 256;
  // Shared out among the threads; those that come too late go without.
  static constexpr AddressRange kRange{16 * kMiB, 96 * kMiB};

  static bool holds(Ref reference) { return kRange.contains(decode(reference)); }
  // The objects of the frame at `fp`, and of newer ones, have smaller references than this.
  uintptr_t end_of_frame(const std::byte* fp) const { return reinterpret_cast<uintptr_t>(fp) + bias; }

  void claim(uintptr_t stack_base);
  void release();

  uintptr_t bias = 0;
  uintptr_t frame_limit = UINTPTR_MAX;
  AddressRange memory{};
};

// Runs `visit_roots` on one thread's roots. `visitor` is given the fields of the objects in its region in their place.
void visit_through_stack_region(FunctionRef<void(RefVisitor)> visit_roots, RefVisitor visitor);

}  // namespace minispot
