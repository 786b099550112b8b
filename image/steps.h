// The one way in to this folder: what the boot image and the application cache do as the VM starts and ends.
#pragma once

#include "vm/boot.h"

namespace minispot::image {

extern const ImageSteps kSteps;

}  // namespace minispot::image
