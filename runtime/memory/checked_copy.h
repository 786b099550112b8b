#pragma once

#include <span>

#include "heap/element_copy.h"
#include "heap/object_fields.h"
#include "runtime/classes/class.h"

namespace minispot {

// Copies the elements up to the first that is neither null nor a `wanted`, and says whether that was all of them.
// The two ranges do not overlap.
inline bool copy_instances_of(const Class& wanted, Ref* to, std::span<const Ref> elements) {
  const Class* last_passed = &wanted;
  size_t count = 0;
#pragma GCC unroll 4
  for (; count < elements.size(); count++) {
    const Ref element = read_once(elements[count]);
    if (element != 0 && decode(element)->klass() != last_passed) [[unlikely]] {
      last_passed = decode(element)->klass();
      if (!last_passed->is_subtype_of(wanted)) break;
    }
    std::atomic_ref(to[count]).store(element, std::memory_order_relaxed);
  }
  note_references_written(to, count * sizeof(Ref));
  return count == elements.size();
}

}  // namespace minispot
