// When an image may serve a run. A cache never changes a result, so all that its contents rest on is checked here.
#pragma once

#include <string>

#include "image/image_file.h"
#include "vm/options.h"

namespace minispot::image {

// All that a boot image depends on, apart from what the functions below check.
std::string image_key(const std::string& java_home);

// These give an empty string if all is well.

// Why no code from another run can serve these options, be it an image's or a cache's.
std::string objection_to_saved_code(const VmOptions& options);
// Why no image can serve these options.
std::string objection_to(const VmOptions& options);
// Why a sound file cannot serve this run, though it may serve others.
std::string objection_to(const VmOptions& options, const ImageFile& file);

}  // namespace minispot::image
