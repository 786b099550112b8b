// Sleeping on a word of memory.
#pragma once

#include <atomic>
#include <cstdint>

#include "runtime/threads/clock.h"

namespace minispot {

// Sleeps if the word still holds `expected`. It may return early for no reason.
void futex_wait(const std::atomic<int32_t>& word, int32_t expected, Deadline deadline = kNoDeadline);
void futex_wake_all(const std::atomic<int32_t>& word);

}  // namespace minispot
