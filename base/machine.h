// What the system lets this process use: the machine's resources, less what its container and its limits take away.
#pragma once

#include <cstddef>

namespace minispot {

// At least one. It follows changes of the process's affinity and quota.
int available_processors();
size_t available_memory();
bool is_limited_by_control_group();

// `ulimit -v` and `ulimit -d`; SIZE_MAX where there is no limit. The second counts only writable mappings.
size_t address_space_limit();
size_t data_limit();

}  // namespace minispot
