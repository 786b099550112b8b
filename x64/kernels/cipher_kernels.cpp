#include "x64/kernels/cipher_kernels.h"

#include <immintrin.h>
#include <array>

#include "runtime/classes/known_fields.h"
#include "x64/kernels/bytes.h"

namespace minispot::kernels {
namespace {

using Block = __uint128_t;
constexpr int32_t kBlockSize = sizeof(Block);
constexpr int kHalfBits = 64;
constexpr int kWordsInRoundKey = 4;

// The library keeps the last round key of a decryption first.
template <bool kEncrypts>
[[gnu::target("aes,ssse3")]] __m128i run_rounds(__m128i block, std::span<const uint32_t> keys) {
  const uint32_t* next = keys.data() + (kEncrypts ? 0 : kWordsInRoundKey);
  const uint32_t* end = keys.data() + keys.size() - (kEncrypts ? kWordsInRoundKey : 0);
  block ^= load_big_endian_words(next);
  for (next += kWordsInRoundKey; next != end; next += kWordsInRoundKey) {
    const __m128i key = load_big_endian_words(next);
    block = kEncrypts ? _mm_aesenc_si128(block, key) : _mm_aesdec_si128(block, key);
  }
  return kEncrypts ? _mm_aesenclast_si128(block, load_big_endian_words(end))
                   : _mm_aesdeclast_si128(block, load_big_endian_words(keys.data()));
}

template <bool kEncrypts>
KernelResult run_aes(Object* cipher, const Array* input, int32_t from, Array* output, int32_t to) {
  static const int32_t keys_offset = find_field_offset(*cipher->klass(), "K");
  const Array* keys = cipher->get_ref<Array>(keys_offset);
  if (keys == nullptr || !is_in_range(from, kBlockSize, length_of(input))) return kDeclined;
  if (!is_in_range(to, kBlockSize, length_of(output))) return kDeclined;
  const __m128i block = load_vector(input->data<uint8_t>() + from);
  store_vector(output->data<uint8_t>() + to, run_rounds<kEncrypts>(block, keys->elements<uint32_t>()));
  return 0;
}

Block block_of(uint64_t high, uint64_t low) { return Block{high} << kHalfBits | low; }

// In GF(2^128) modulo x^128 + x^7 + x^2 + x + 1, where the highest bit is the coefficient of x^0. So a shift to the
// right multiplies by x, and the product's low half is the one to reduce.
[[gnu::target("pclmul")]] Block multiply(Block left, Block right) {
  // The halves of `a` and `b` that the instruction multiplies.
  constexpr int kLowByLow = 0x00, kHighByLow = 0x01, kLowByHigh = 0x10, kHighByHigh = 0x11;
  const auto a = std::bit_cast<__m128i>(left);
  const auto b = std::bit_cast<__m128i>(right);
  const auto middle =
      std::bit_cast<Block>(_mm_clmulepi64_si128(a, b, kHighByLow) ^ _mm_clmulepi64_si128(a, b, kLowByHigh));
  Block low = std::bit_cast<Block>(_mm_clmulepi64_si128(a, b, kLowByLow)) ^ middle << kHalfBits;
  Block high = std::bit_cast<Block>(_mm_clmulepi64_si128(a, b, kHighByHigh)) ^ middle >> kHalfBits;
  // A product of reflected numbers lies one bit too low.
  high = high << 1 | low >> 127;
  low <<= 1;
  // What the shifts below push out has to be reduced as well.
  low ^= low << 127 ^ low << 126 ^ low << 121;
  return high ^ low ^ low >> 1 ^ low >> 2 ^ low >> 7;
}

}  // namespace

KernelResult aes_encrypt(Object* cipher, const Array* input, int32_t from, Array* output, int32_t to) {
  return run_aes<true>(cipher, input, from, output, to);
}

KernelResult aes_decrypt(Object* cipher, const Array* input, int32_t from, Array* output, int32_t to) {
  return run_aes<false>(cipher, input, from, output, to);
}

KernelResult ghash_blocks(const Array* bytes, int32_t start, int32_t count, Array* state, const Array* key) {
  if (count < 0 || count > INT32_MAX / kBlockSize || length_of(state) < 2 || length_of(key) < 2) return kDeclined;
  if (!is_in_range(start, count * kBlockSize, length_of(bytes))) return kDeclined;
  uint64_t* halves = state->data<uint64_t>();
  const Block factor = block_of(key->data<uint64_t>()[0], key->data<uint64_t>()[1]);
  Block hash = block_of(halves[0], halves[1]);
  using Bytes = std::array<uint8_t, kBlockSize>;
  const auto add = [factor](Block sum, std::span<const Bytes> blocks) {
    for (const Bytes& block : blocks)
      sum = multiply(sum ^ block_of(__builtin_bswap64(load_word(&block[0])), __builtin_bswap64(load_word(&block[8]))),
                     factor);
    return sum;
  };
  const std::span blocks(reinterpret_cast<const Bytes*>(bytes->data<uint8_t>() + start), count);
  if (add_in_strips(hash, blocks, add) == kInterrupted) return kInterrupted;
  halves[0] = static_cast<uint64_t>(hash >> kHalfBits);
  halves[1] = static_cast<uint64_t>(hash);
  return 0;
}

}  // namespace minispot::kernels
