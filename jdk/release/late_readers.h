// Parts of the library that have to run while an image is made, though they read properties that a program may still
// set. The image holds them as if they had not run, so they read again when a program first needs them.
#pragma once

#include <string_view>

namespace minispot::image {

// A class's name, with slashes.
bool is_late_reader(std::string_view reader);
// Once all is linked, and before anything is compiled.
void reset_late_readers();

}  // namespace minispot::image
