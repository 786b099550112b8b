// Lays out a class's table of virtual methods, by the rules of overriding (JVMS 5.4.5).
#pragma once

#include <span>
#include <vector>

#include "runtime/classes/class.h"

namespace minispot {

// Also sets the `vtable_index` of each method that gets one. An interface has just the table of Object.
std::vector<Method*> build_vtable(Class* super, const Package& package, AccessFlags class_access,
                                  std::span<Method> methods);

}  // namespace minispot
