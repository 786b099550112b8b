// The user's cache folder, where an image is made again when the installed one does not fit.
#pragma once

#include <string>

namespace minispot::image {

// $XDG_CACHE_HOME/minispot or ~/.cache/minispot, which may not exist. Empty if the environment names neither.
std::string cache_folder();
// Empty if there is no cache folder.
std::string cached_image_path(const std::string& key);

// Has a detached process make the image, unless one is at it or has lately failed. Failing costs nothing but time.
void remake_in_background(const std::string& path, const std::string& java_home);

}  // namespace minispot::image
