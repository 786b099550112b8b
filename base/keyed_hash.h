// SipHash-1-3 (Aumasson and Bernstein, 2012): whoever does not know the key cannot make two inputs collide.
#pragma once

#include <cstdint>
#include <span>

namespace minispot {

struct HashKey {
  uint64_t first;
  uint64_t second;
};

uint64_t keyed_hash(HashKey key, std::span<const uint8_t> bytes);

}  // namespace minispot
