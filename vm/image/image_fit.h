// When an image may serve a run. A cache never changes a result, so all that its contents rest on is checked here.
#pragma once

#include <string>

#include "vm/image/image_file.h"
#include "vm/options.h"

namespace minispot::image {

// All that a boot image, or an application cache, depends on, apart from what the functions below check.
std::string image_key(const std::string& java_home);
std::string application_key(const VmOptions& options);

// These give an empty string if all is well.

// Why no image can serve these options.
std::string objection_to(const VmOptions& options);
// Why the file is of no use to this program, so that a new one is worth making.
std::string fault_of(const VmOptions& options, const ImageFile& file);
// Why a sound file cannot serve this run, though it may serve others.
std::string objection_to(const VmOptions& options, const ImageFile& file);

}  // namespace minispot::image
