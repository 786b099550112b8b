// How many bytes of the code cache compiled methods take. Under code_lock().
#pragma once

#include <cstddef>

namespace minispot {

struct CodeUsage {
  size_t compiled = 0;
  size_t retired_since_sweep = 0;
};

extern CodeUsage code_usage;

}  // namespace minispot
