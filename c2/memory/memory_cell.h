// One field of one object, or one element of one array.
#pragma once

#include <optional>

#include "c2/ir/node.h"

namespace minispot::c2 {

struct MemoryCell {
  Location location;
  Node* object;           // under its Pis, as is `index`
  Node* index = nullptr;  // null for a field

  // What a plain load or store of a field or an element names.
  static std::optional<MemoryCell> of(const Node* access);

  bool operator==(const MemoryCell&) const = default;
  bool may_be(const MemoryCell& other) const;
};

}  // namespace minispot::c2
