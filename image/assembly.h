// Fills a booted VM with what a recipe lists, so that an image of it saves later runs that work.
#pragma once

#include "image/recipe.h"

namespace minispot {
class JavaThread;
}

namespace minispot::image {

// In this order. All but the last run Java code, under process_watch.h.

// Loads and links the classes, and initializes those that can be without learning of this process.
void assemble_classes(JavaThread& thread, const Recipe& recipe);
// Runs the class Warmup, for the method-handle forms that it leaves in the library's caches.
void warm_up(JavaThread& thread);
// Resolves what the methods' instructions name, as far as that loads and initializes no class, and links their lambdas.
void assemble_links(JavaThread& thread, const Recipe& recipe);
// Forgets how often methods ran, and compiles those that were warm.
void assemble_code(JavaThread& thread, const Recipe& recipe);

}  // namespace minispot::image
