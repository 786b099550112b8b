// What the parts of the VM need to know so that a boot image can hold their state (image/).
#pragma once

#include <sys/types.h>

#include "base/address_space.h"

// Marks a global that an image saves and restores, bit for bit. It is plain data, and points only into the fixed
// ranges of address_space.h. A global without the mark starts afresh in every process.
#define IN_IMAGE [[gnu::section("minispot_image")]] constinit

namespace minispot {

// All the marked globals.
AddressRange image_globals();

// Puts part of a file in the place of some pages that `map_fixed` has mapped. A store changes only this process's copy.
// Before a second thread uses such memory.
[[nodiscard]] bool map_file_over(AddressRange range, int file, off_t offset, bool executable);

}  // namespace minispot
