// The values of the -XX flags. They are set before the VM starts; afterwards only the management beans change a few.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <map>
#include "base/flag_table.h"
#include "base/sizes.h"

namespace minispot {

using ByteSize = uint64_t;
using StringList = std::vector<std::string>;

struct Flags {
#define MINISPOT_DECLARE_FLAG(type, name, initial, meaning) type name = initial;
  MINISPOT_FLAGS(MINISPOT_DECLARE_FLAG)
#undef MINISPOT_DECLARE_FLAG
};

extern Flags flags;

// HotSpot's flags that were given and change nothing, each with its last value. The management beans show them.
inline std::map<std::string, std::string> unused_flags;

}  // namespace minispot
