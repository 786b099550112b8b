// The machine's view of a method's parameters and result.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/basic_type.h"

namespace minispot {

class MetadataArena;

struct Signature {
  const BasicType* types = nullptr;
  uint16_t count = 0;  // of arguments, with the receiver
  uint16_t slots = 0;  // the same, but a long or a double counts twice
  BasicType result = BasicType::Void;

  // The receiver, if there is one, is first.
  std::span<const BasicType> arguments() const { return {types, count}; }
};

// `descriptor` is a valid method descriptor.
Signature make_signature(MetadataArena& arena, std::string_view descriptor, bool has_receiver);

}  // namespace minispot
