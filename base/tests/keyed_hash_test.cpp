#include "base/keyed_hash.h"

#include <doctest/doctest.h>

#include <string_view>

using namespace minispot;

// The values are those of Python 3.11's hash() of bytes under PYTHONHASHSEED=0.
TEST_CASE("the keyed hash is SipHash-1-3") {
  const auto hash = [](HashKey key, std::string_view text) {
    return keyed_hash(key, {reinterpret_cast<const uint8_t*>(text.data()), text.size()});
  };
  CHECK(hash({0, 0}, "abc") == 0xc03bc3a0042630f2);
  CHECK(hash({0, 0}, "two words and a bit") == 0xaedc9fc2c4b16755);
  CHECK(hash({1, 0}, "abc") != hash({0, 0}, "abc"));
  CHECK(hash({0, 1}, "abc") != hash({0, 0}, "abc"));
}
