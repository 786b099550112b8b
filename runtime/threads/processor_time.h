// The processor time that a thread has used.
#pragma once

#include <cstdint>

namespace minispot {

class JavaThread;

enum class CpuClock : uint8_t { User = 1, Total = 2 };

// In nanoseconds; -1 if its OS thread has ended.
int64_t processor_time(const JavaThread& thread, CpuClock clock);

}  // namespace minispot
