// Plain values, and strings and vectors of them, as bytes that only the same build reads back. A structure with a
// `transfer` function names its parts once, for both directions.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "base/check.h"

namespace minispot {

template <typename Archive, typename T>
void transfer_value(Archive& archive, T& value) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    archive.transfer_bytes(&value, sizeof(value));
  } else if constexpr (requires { value.transfer(archive); }) {
    value.transfer(archive);
  } else {
    auto size = static_cast<uint32_t>(value.size());
    archive(size);
    value.resize(size);
    if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
      if (size != 0) archive.transfer_bytes(value.data(), size * sizeof(value[0]));
    } else {
      for (auto& element : value) archive(element);
    }
  }
}

struct Packer {
  void operator()(auto&&... values) { (transfer_value(*this, values), ...); }
  void transfer_bytes(const void* from, size_t size) {
    bytes.insert(bytes.end(), static_cast<const uint8_t*>(from), static_cast<const uint8_t*>(from) + size);
  }

  std::vector<uint8_t> bytes;
};

struct Unpacker {
  void operator()(auto&... values) { (transfer_value(*this, values), ...); }
  void transfer_bytes(void* to, size_t size) {
    GUARANTEE(size <= rest.size());
    std::memcpy(to, rest.data(), size);
    rest = rest.subspan(size);
  }

  std::span<const uint8_t> rest;
};

}  // namespace minispot
