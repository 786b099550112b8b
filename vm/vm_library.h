// The file that holds the VM, libjvm.so, as this process has loaded it.
#pragma once

#include <sys/types.h>

#include <string>

#include "base/address_space.h"

namespace minispot {

AddressRange vm_library_range();
// The linker's hash of its contents.
std::string_view vm_library_build_id();
// The first may be a link, as in a JDK home. The second has none in it.
std::string vm_library_path_as_loaded();
const std::string& vm_library_path();
// Where it lies, with the files that are installed beside it.
std::string vm_library_folder();
uid_t vm_library_owner();

}  // namespace minispot
