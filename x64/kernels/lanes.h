// One algorithm for vectors of 128, 256 and 512 bits.
//
// The instructions for ciphers and checksums work on each lane of 16 bytes by itself. So a kernel is written once, for
// `Lanes<kCount>`, and `with_lanes` compiles it for the instructions that go with each count.
#pragma once

#include <immintrin.h>

#include <cstring>

#include "x64/cpu_features.h"

namespace minispot::kernels {

// A typedef, since GCC drops this attribute from an alias that depends on a template's parameter.
template <typename Element, int kLanes>
struct VectorOf {
  typedef Element Type __attribute__((vector_size(kLanes * sizeof(__m128i))));  // NOLINT(modernize-use-using)
};

template <int kLanes>
struct Lanes {
  using Bits = typename VectorOf<long long, kLanes>::Type;
  static constexpr int kCount = kLanes;

  Lanes() : bits{} {}
  Lanes(const Bits& all) : bits(all) {}  // NOLINT(google-explicit-constructor)
  // With this it is passed in memory, so functions that are compiled for different instructions agree on the call.
  Lanes(const Lanes& other) : bits(other.bits) {}  // NOLINT(modernize-use-equals-default)
  Lanes& operator=(const Lanes&) = default;

  static Lanes at(const void* address) {
    Lanes lanes;
    std::memcpy(&lanes.bits, address, sizeof(Bits));
    return lanes;
  }
  static Lanes each(__m128i lane);
  // `lane` in the first lane, and zero in the rest.
  static Lanes first(__m128i lane) { return each(lane).bits & Bits{-1, -1}; }
  // The low half of each lane holds the lane's number.
  static Lanes numbers() {
    static constexpr long long kNumbers[] = {0, 0, 1, 0, 2, 0, 3, 0};
    return at(kNumbers);
  }

  void store(void* address) const { std::memcpy(address, &bits, sizeof(Bits)); }
  __m128i lane(int index) const { return __m128i{bits[2 * index], bits[2 * index + 1]}; }

  Lanes operator^(const Lanes& other) const { return bits ^ other.bits; }
  // Each half of a lane by itself. It wraps around.
  Lanes plus(const Lanes& other) const {
    using Halves = typename VectorOf<uint64_t, kLanes>::Type;
    return reinterpret_cast<Bits>(reinterpret_cast<Halves>(bits) + reinterpret_cast<Halves>(other.bits));
  }
  void operator^=(const Lanes& other) { bits ^= other.bits; }

  Bits bits;
};

// A compiler never uses AES or carry-less products by itself, so a job that names neither runs without them.
#define FOR_1_LANE gnu::target("ssse3,aes,pclmul")
#define FOR_2_LANES gnu::target("avx2,aes,pclmul,vaes,vpclmulqdq")
#define FOR_4_LANES gnu::target(AVX512_PARTS ",aes,pclmul,vaes,vpclmulqdq")

template <>
inline Lanes<1> Lanes<1>::each(__m128i lane) {
  return lane;
}
template <>
[[FOR_2_LANES]] inline Lanes<2> Lanes<2>::each(__m128i lane) {
  return _mm256_broadcastsi128_si256(lane);
}
template <>
[[FOR_4_LANES]] inline Lanes<4> Lanes<4>::each(__m128i lane) {
  return _mm512_maskz_broadcast_i32x4(UINT16_MAX, lane);
}

[[FOR_1_LANE]] inline Lanes<1> shuffle_bytes(const Lanes<1>& bytes, __m128i order) {
  return _mm_shuffle_epi8(bytes.bits, order);
}
[[FOR_2_LANES]] inline Lanes<2> shuffle_bytes(const Lanes<2>& bytes, __m128i order) {
  return _mm256_shuffle_epi8(bytes.bits, Lanes<2>::each(order).bits);
}
[[FOR_4_LANES]] inline Lanes<4> shuffle_bytes(const Lanes<4>& bytes, __m128i order) {
  return _mm512_shuffle_epi8(bytes.bits, Lanes<4>::each(order).bits);
}

template <int kCount>
Lanes<kCount> reverse_bytes(const Lanes<kCount>& lanes) {
  return shuffle_bytes(lanes, _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
}

// Which half of each lane of the two factors.
inline constexpr int kLowByLow = 0x00, kHighByLow = 0x01, kLowByHigh = 0x10, kHighByHigh = 0x11;

template <int kHalves>
[[FOR_1_LANE]] Lanes<1> carryless_product(const Lanes<1>& a, const Lanes<1>& b) {
  return _mm_clmulepi64_si128(a.bits, b.bits, kHalves);
}
template <int kHalves>
[[FOR_2_LANES]] Lanes<2> carryless_product(const Lanes<2>& a, const Lanes<2>& b) {
  return _mm256_clmulepi64_epi128(a.bits, b.bits, kHalves);
}
template <int kHalves>
[[FOR_4_LANES]] Lanes<4> carryless_product(const Lanes<4>& a, const Lanes<4>& b) {
  return _mm512_clmulepi64_epi128(a.bits, b.bits, kHalves);
}

// Each calls `job` with a value of its kind of vector. All that the job calls becomes part of it.
template <typename Job>
[[FOR_1_LANE, gnu::flatten]] auto with_one_lane(const Job& job) {
  return job(Lanes<1>());
}
template <typename Job>
[[FOR_2_LANES, gnu::flatten]] auto with_two_lanes(const Job& job) {
  return job(Lanes<2>());
}
template <typename Job>
[[FOR_4_LANES, gnu::flatten]] auto with_four_lanes(const Job& job) {
  return job(Lanes<4>());
}

// With the widest vectors that have AES and carry-less products.
template <typename Job>
auto with_lanes(const Job& job) {
  if (!cpu_features().wide_crypto) return with_one_lane(job);
  return cpu_features().avx512 ? with_four_lanes(job) : with_two_lanes(job);
}

}  // namespace minispot::kernels
