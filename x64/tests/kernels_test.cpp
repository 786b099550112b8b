// Each kernel against the obvious loop, over every length around the vector sizes.
#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <vector>

#include "x64/kernels/array_kernels.h"
#include "x64/kernels/big_integer_kernels.h"
#include "x64/kernels/checksum_kernels.h"
#include "x64/kernels/hash_kernels.h"
#include "x64/kernels/limbs.h"
#include "x64/kernels/string_kernels.h"

namespace minispot::kernels {
namespace {

constexpr int kLongest = 150;

// An array outside the heap, with no class.
template <typename T>
class FakeArray {
 public:
  explicit FakeArray(const std::vector<T>& values) : words_(Array::size_for(values.size() * sizeof(T), 0) / 8) {
    get()->put(Array::kLengthOffset, static_cast<int32_t>(values.size()));
    std::copy(values.begin(), values.end(), get()->template data<T>());
  }

  Array* get() { return reinterpret_cast<Array*>(words_.data()); }
  std::vector<T> values() {
    std::span<T> elements = get()->template elements<T>();
    return {elements.begin(), elements.end()};
  }

 private:
  std::vector<uint64_t> words_;
};

template <typename T>
std::vector<T> random_values(int count, uint64_t mask = UINT64_MAX) {
  static std::mt19937_64 random;
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(random() & mask);
  return values;
}

// Most significant first, like BigInteger.
std::vector<uint32_t> schoolbook_product(const std::vector<uint32_t>& a, const std::vector<uint32_t>& b) {
  std::vector<uint32_t> product(a.size() + b.size());
  for (size_t i = a.size(); i-- > 0;) {
    uint64_t carry = 0;
    for (size_t j = b.size(); j-- > 0; carry >>= 32) {
      carry += uint64_t{a[i]} * b[j] + product[i + j + 1];
      product[i + j + 1] = static_cast<uint32_t>(carry);
    }
    product[i] = static_cast<uint32_t>(carry);
  }
  return product;
}

TEST_CASE("comparisons find a difference at any place") {
  for (int length = 0; length < kLongest; length++) {
    const std::vector<uint8_t> values = random_values<uint8_t>(length);
    FakeArray a(values);
    REQUIRE(strings_equal(a.get(), FakeArray(values).get()) == 1);
    REQUIRE(latin1_compare(a.get(), FakeArray(values).get()) == 0);
    for (int place = 0; place < length; place++) {
      FakeArray b(values);
      const uint8_t changed = b.get()->data<uint8_t>()[place] ^= 0x80;
      REQUIRE(strings_equal(a.get(), b.get()) == 0);
      REQUIRE(latin1_compare(a.get(), b.get()) == kernel_result(values[place] - changed));
      REQUIRE(mismatch(a.get(), Array::kElementsOffset, b.get(), Array::kElementsOffset, length, 0) == place);
    }
  }
}

TEST_CASE("indexOf finds the first match from any start") {
  for (int length = 0; length < kLongest; length++) {
    const std::vector<uint8_t> text = random_values<uint8_t>(length, 1);
    const std::vector<uint8_t> pattern = random_values<uint8_t>(1 + length % 6, 1);
    for (int start = 0; start <= length; start++) {
      auto found = std::search(text.begin() + start, text.end(), pattern.begin(), pattern.end());
      const int expected = found == text.end() ? -1 : static_cast<int>(found - text.begin());
      REQUIRE(latin1_index_of(FakeArray(text).get(), length, FakeArray(pattern).get(), pattern.size(), start) ==
              kernel_result(expected));
    }
  }
}

TEST_CASE("compress undoes inflate, and stops before a wide char") {
  for (int length = 1; length < kLongest; length++) {
    std::vector<uint8_t> text = random_values<uint8_t>(length);
    FakeArray wide{std::vector<char16_t>(length)};
    FakeArray narrow{std::vector<uint8_t>(length)};
    REQUIRE(inflate_to_chars(FakeArray(text).get(), 0, wide.get(), 0, length) == 0);
    REQUIRE(compress_chars(wide.get(), 0, narrow.get(), 0, length) == length);
    REQUIRE(narrow.values() == text);

    FakeArray partial{std::vector<uint8_t>(length)};
    wide.get()->data<char16_t>()[length / 2] = u'Ā';
    std::fill(text.begin() + length / 2, text.end(), 0);
    REQUIRE(compress_chars(wide.get(), 0, partial.get(), 0, length) == 0);
    REQUIRE(partial.values() == text);
  }
}

TEST_CASE("a kernel declines what would throw") {
  FakeArray bytes(random_values<uint8_t>(8));
  CHECK(has_negatives(bytes.get(), 1, 8) == kDeclined);
  CHECK(has_negatives(bytes.get(), INT32_MAX, INT32_MAX) == kDeclined);
  CHECK(has_negatives(nullptr, 0, 0) == kDeclined);
  CHECK(inflate_to_bytes(bytes.get(), 0, bytes.get(), 0, 5) == kDeclined);
  CHECK(latin1_index_of_char(bytes.get(), 0, -1, 4) == kDeclined);
}

TEST_CASE("the hash and the CRC equal their definitions") {
  for (int length = 0; length < 3 * kLongest; length++) {
    const std::vector<uint8_t> bytes = random_values<uint8_t>(length);
    uint32_t hash = 0;
    uint32_t remainder = ~uint32_t{12345};
    for (uint8_t byte : bytes) {
      hash = hash * 31 + byte;
      remainder ^= byte;
      for (int bit = 0; bit < 8; bit++) remainder = (remainder >> 1) ^ (remainder % 2 * 0xedb88320);
    }
    REQUIRE(latin1_hash(FakeArray(bytes).get()) == hash);
    const KernelResult crc = crc32_of_bytes(12345, FakeArray(bytes).get(), 0, length);
    if (crc != kDeclined) REQUIRE(crc == ~remainder);
  }
}

TEST_CASE("squares equal the schoolbook's, with every carry") {
  for (int length = 1; length < kLongest * 2; length++) {
    for (const auto& x : {random_values<uint32_t>(length), std::vector<uint32_t>(length, UINT32_MAX)}) {
      FakeArray product{std::vector<uint32_t>(2 * length)};
      square(FakeArray(x).get(), length, product.get(), 2 * length);
      REQUIRE(product.values() == schoolbook_product(x, x));
    }
  }
}

TEST_CASE("Montgomery reduction divides a product by its power of two") {
  for (int length = 1; length < 20; length++) {
    std::vector<Limb> modulus = random_values<Limb>(length);
    modulus.front() |= 1;
    modulus.back() |= Limb{1} << 63;
    Limb inverse = modulus.front();
    for (int step = 0; step < 5; step++) inverse *= 2 - modulus.front() * inverse;
    // The modulus is more than half of the power R, so R modulo it is its negation.
    std::vector<Limb> power(length);
    std::transform(modulus.begin(), modulus.end(), power.begin(), std::bit_not<>());
    power.front() += 1;

    const std::vector<Limb> x = random_values<Limb>(length, INT64_MAX);
    std::vector<Limb> wide(2 * length);
    multiply_limbs(x, power, wide);
    const Limbs reduced = montgomery_reduce(wide, modulus, -inverse);
    REQUIRE(std::equal(x.begin(), x.end(), reduced.begin()));
  }
}

}  // namespace
}  // namespace minispot::kernels
