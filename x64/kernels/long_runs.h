// How a kernel with a long job lets safepoints through.
//
// It works in strips. If a safepoint is waiting after one, it notes how far it has come, and gives kInterrupted. Its
// entry then stops for the safepoint, and calls it again with the same arguments, wherever those have moved to.
// A kernel that C2 has called as a leaf starts again from the beginning, so doing a part twice must do no harm.
#pragma once

#include <span>

#include "base/function_ref.h"
#include "base/sizes.h"
#include "x64/kernels/kernels.h"

namespace minispot::kernels {

// Searching or converting this many elements takes about a millisecond.
inline constexpr int64_t kMostUnstoppableSteps = 4 * kMiB;

// Works on the elements from the first argument to the second, and returns where it has stopped.
using Run = FunctionRef<int64_t(int64_t, int64_t)>;

KernelResult run_long(int64_t count, int64_t steps_for_each, std::span<std::byte> sum, Run run);
// For the kernel's entry, just before it calls again.
void resume_interrupted_run();

// Gives where `run` has stopped, or kInterrupted. `sum` is all that one strip hands on to the next, at most 32 bytes.
template <typename Function>
[[gnu::always_inline]] inline KernelResult run_in_strips(int64_t count, Function run, std::span<std::byte> sum = {},
                                                         int64_t steps_for_each = 1) {
  if (count * steps_for_each <= kMostUnstoppableSteps) [[likely]]
    return run(0, count);
  return run_long(count, steps_for_each, sum, Function(run));
}

// Gives kInterrupted, or else 0 with `sum` brought up to date. `add(sum, elements)` gives the next sum.
template <typename Sum, typename Element, typename Add>
[[gnu::always_inline]] inline KernelResult add_in_strips(Sum& sum, std::span<const Element> elements, Add add) {
  const auto run = [&sum, elements, add](int64_t from, int64_t end) {
    sum = add(sum, elements.subspan(from, end - from));
    return end;
  };
  const KernelResult reached =
      run_in_strips(std::ssize(elements), run, std::as_writable_bytes(std::span(&sum, 1)), sizeof(Element));
  return reached == kInterrupted ? kInterrupted : 0;
}

}  // namespace minispot::kernels
