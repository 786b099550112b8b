// Wildcards in a class path. The launcher expands them, so the VM and the library never see one.
#pragma once

#include <string>
#include <string_view>

namespace minispot {

// Replaces each entry `folder/*` by the folder's jars.
std::string expand_wildcards(std::string_view class_path);

}  // namespace minispot
