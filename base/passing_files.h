// Files by which other processes find this one, and which must go when it does.
#pragma once

#include <string>

#include "base/function_ref.h"

namespace minispot {

// Calls `create`, which says whether it has made the file, unless the process is ending. False if there is no file.
bool create_passing_file(const std::string& path, FunctionRef<bool()> create);

// On every way out, a crash included.
void remove_passing_files();

}  // namespace minispot
