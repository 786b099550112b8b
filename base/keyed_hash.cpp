#include "base/keyed_hash.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace minispot {

uint64_t keyed_hash(HashKey key, std::span<const uint8_t> bytes) {
  uint64_t a = key.first ^ 0x736f6d6570736575;
  uint64_t b = key.second ^ 0x646f72616e646f6d;
  uint64_t c = key.first ^ 0x6c7967656e657261;
  uint64_t d = key.second ^ 0x7465646279746573;
  const auto absorb = [&](uint64_t word) {
    d ^= word;
    a += b, b = std::rotl(b, 13) ^ a, a = std::rotl(a, 32);
    c += d, d = std::rotl(d, 16) ^ c;
    a += d, d = std::rotl(d, 21) ^ a;
    c += b, b = std::rotl(b, 17) ^ c, c = std::rotl(c, 32);
    a ^= word;
  };
  uint64_t last = uint64_t{bytes.size()} << 56;
  for (uint64_t word = 0; bytes.size() >= sizeof(word); bytes = bytes.subspan(sizeof(word))) {
    std::memcpy(&word, bytes.data(), sizeof(word));
    absorb(word);
  }
  std::ranges::copy(bytes, reinterpret_cast<uint8_t*>(&last));
  absorb(last);
  c ^= 0xff;
  for (int round = 0; round < 3; round++) absorb(0);
  return a ^ b ^ c ^ d;
}

}  // namespace minispot
