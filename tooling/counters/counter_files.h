// The files /tmp/hsperfdata_USER/PID, by which tools list the VMs of a machine and read their counters.
//
// Anybody may write to /tmp, so a folder is used only if it is no link, and only its owner can change it. A VM holds a
// lock on its file while it lives, since the same id may be alive in another container that shares the folder.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <span>

namespace minispot {

// Makes this process's file, and maps it. It also removes those that dead VMs have left. Empty if there can be no file.
std::span<std::byte> create_counter_file(size_t size);

// Maps another process's file for reading. Empty if it has none that this user may read.
std::span<std::byte> map_counter_file_of(pid_t process);

}  // namespace minispot
