// The compiled methods that a young collection has to visit. A full collection leaves every object old, so the code
// that was there by then, such as all of an image's, has no young constants.
#pragma once

#include <span>

namespace minispot {

struct CompiledMethod;

// With the world stopped.
std::span<CompiledMethod* const> code_installed_since_full_collection();
void note_full_collection_of_code();

}  // namespace minispot
