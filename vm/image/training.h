// The boot image's recipe, which a run of training/Training.java writes. Each release of the library has its own.
#pragma once

#include <string>

#include "vm/image/recipe.h"

namespace minispot::image {

std::string training_folder();

// Both throw OptionError. This one trains now, and keeps the recipe with the training classes.
Recipe renew_installed_recipe(const std::string& java_home);
// The installed one. If the build had no JDK of this release, it trains now, and keeps nothing.
Recipe boot_recipe(const std::string& java_home);

}  // namespace minispot::image
