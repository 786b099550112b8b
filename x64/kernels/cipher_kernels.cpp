#include "x64/kernels/cipher_kernels.h"

#include <algorithm>
#include <array>
#include <optional>

#include "runtime/classes/class.h"
#include "runtime/classes/intrinsics.h"
#include "runtime/classes/known_fields.h"
#include "x64/kernels/bytes.h"
#include "x64/kernels/lanes.h"

namespace minispot::kernels {
namespace {

constexpr int32_t kBlockSize = 16;
// So many independent vectors hide the latency of a round.
constexpr int64_t kVectorsAtOnce = 8;

enum class Way : uint8_t { Encrypt, Decrypt };

const Array* key_schedule_of(Object* cipher) {
  static const int32_t offset = find_field_offset(*cipher->klass(), "K");
  return cipher->get_ref<Array>(offset);
}

// The keys from `first` to `end`, and then the `last`. Their words are big-endian.
struct RoundKeys {
  const uint8_t* first;
  const uint8_t* end;
  const uint8_t* last;
};

// The library keeps the last round key of a decryption first.
template <Way kWay>
RoundKeys round_keys_in(const Array* schedule) {
  const uint8_t* start = schedule->data<uint8_t>();
  const uint8_t* end = start + schedule->length() * sizeof(uint32_t);
  if (kWay == Way::Encrypt) return {start, end - kBlockSize, end - kBlockSize};
  return {start + kBlockSize, end, start};
}

template <Way kWay, bool kIsLast>
[[FOR_1_LANE]] Lanes<1> run_round(const Lanes<1>& blocks, const Lanes<1>& key) {
  if (kWay == Way::Encrypt)
    return kIsLast ? _mm_aesenclast_si128(blocks.bits, key.bits) : _mm_aesenc_si128(blocks.bits, key.bits);
  return kIsLast ? _mm_aesdeclast_si128(blocks.bits, key.bits) : _mm_aesdec_si128(blocks.bits, key.bits);
}
template <Way kWay, bool kIsLast>
[[FOR_2_LANES]] Lanes<2> run_round(const Lanes<2>& blocks, const Lanes<2>& key) {
  if (kWay == Way::Encrypt)
    return kIsLast ? _mm256_aesenclast_epi128(blocks.bits, key.bits) : _mm256_aesenc_epi128(blocks.bits, key.bits);
  return kIsLast ? _mm256_aesdeclast_epi128(blocks.bits, key.bits) : _mm256_aesdec_epi128(blocks.bits, key.bits);
}
template <Way kWay, bool kIsLast>
[[FOR_4_LANES]] Lanes<4> run_round(const Lanes<4>& blocks, const Lanes<4>& key) {
  if (kWay == Way::Encrypt)
    return kIsLast ? _mm512_aesenclast_epi128(blocks.bits, key.bits) : _mm512_aesenc_epi128(blocks.bits, key.bits);
  return kIsLast ? _mm512_aesdeclast_epi128(blocks.bits, key.bits) : _mm512_aesdec_epi128(blocks.bits, key.bits);
}

// Calls `take(i, vector)`, enciphers that, and calls `give(i, vector)`, where i is the vector's first block. All
// kAtOnce of a group are taken before any is given. It leaves the blocks that fill no group, and returns where they
// begin.
template <Way kWay, typename Vector, int64_t kAtOnce, typename Take, typename Give>
int64_t run_groups(RoundKeys keys, int64_t at, int64_t end, Take take, Give give) {
  for (; at + kAtOnce * Vector::kCount <= end; at += kAtOnce * Vector::kCount) {
    Vector group[kAtOnce];
    Vector key = Vector::each(load_big_endian_words(keys.first));
#pragma GCC unroll 8
    for (int64_t i = 0; i < kAtOnce; i++) {
      take(at + i * Vector::kCount, group[i]);
      group[i] ^= key;
    }
    for (const uint8_t* next = keys.first + kBlockSize; next != keys.end; next += kBlockSize) {
      key = Vector::each(load_big_endian_words(next));
#pragma GCC unroll 8
      for (int64_t i = 0; i < kAtOnce; i++) group[i] = run_round<kWay, false>(group[i], key);
    }
    key = Vector::each(load_big_endian_words(keys.last));
#pragma GCC unroll 8
    for (int64_t i = 0; i < kAtOnce; i++) give(at + i * Vector::kCount, run_round<kWay, true>(group[i], key));
  }
  return at;
}

template <Way kWay, typename Take, typename Give>
int64_t run_one_by_one(const Array* schedule, int64_t at, int64_t end, Take take, Give give) {
  return with_one_lane([=](const Lanes<1>&) {
    return run_groups<kWay, Lanes<1>, 1>(round_keys_in<kWay>(schedule), at, end, take, give);
  });
}

// For blocks that do not depend on each other.
template <Way kWay, typename Take, typename Give>
int64_t run_side_by_side(const Array* schedule, int64_t at, int64_t end, Take take, Give give) {
  return with_lanes([=]<typename Vector>(const Vector&) {
    const RoundKeys keys = round_keys_in<kWay>(schedule);
    int64_t done = run_groups<kWay, Vector, kVectorsAtOnce>(keys, at, end, take, give);
    done = run_groups<kWay, Vector, 1>(keys, done, end, take, give);
    return run_groups<kWay, Lanes<1>, 1>(keys, done, end, take, give);
  });
}

struct Job {
  auto reader() const {
    return [from = input]<typename Vector>(int64_t i, Vector& blocks) { blocks = Vector::at(from + i * kBlockSize); };
  }
  auto writer() const {
    return [to = output](int64_t i, const auto& blocks) { blocks.store(to + i * kBlockSize); };
  }
  auto xoring_writer(const uint8_t* others) const {
    return [others, write = writer()]<typename Vector>(int64_t i, const Vector& blocks) {
      write(i, blocks ^ Vector::at(others + i * kBlockSize));
    };
  }

  const Array* schedule;
  const uint8_t* input;
  uint8_t* output;
};

std::optional<Job> job_for(Object* cipher, const Array* input, int32_t from, int32_t length, Array* output,
                           int32_t to) {
  const Array* schedule = key_schedule_of(cipher);
  if (schedule == nullptr || !is_in_range(from, length, length_of(input)) ||
      !is_in_range(to, length, length_of(output)))
    return std::nullopt;
  return Job{schedule, input->data<uint8_t>() + from, output->data<uint8_t>() + to};
}

template <Way kWay>
KernelResult run_one_block(Object* cipher, const Array* input, int32_t from, Array* output, int32_t to) {
  const std::optional<Job> job = job_for(cipher, input, from, kBlockSize, output, to);
  if (!job) return kDeclined;
  run_one_by_one<kWay>(job->schedule, 0, 1, job->reader(), job->writer());
  return 0;
}

// An AES whose blocks have a kernel, so that its key schedule is known.
bool is_known_aes(const Class* klass) {
  static std::atomic<const Class*> known = nullptr;
  if (klass == known) return true;
  const auto has = [klass](Intrinsic id) { return std::ranges::count(klass->methods, id, &Method::intrinsic) != 0; };
  if (!has(Intrinsic::AesEncrypt) || !has(Intrinsic::AesDecrypt)) return false;
  known = klass;
  return true;
}

// Blocks are read ahead, so the output may lie on the input, but not just after it.
std::optional<Job> job_for_mode(Object* mode, const Array* input, int32_t from, int32_t length, Array* output,
                                int32_t to) {
  static const int32_t cipher_offset = find_field_offset(*mode->klass(), "embeddedCipher");
  Object* cipher = mode->get_ref(cipher_offset);
  if (!is_known_aes(cipher->klass()) || (input == output && from < to && int64_t{to} - from < length))
    return std::nullopt;
  return job_for(cipher, input, from, length, output, to);
}

template <typename Run>
KernelResult run_in_blocks(int32_t length, Run run) {
  return run_in_strips(length / kBlockSize, run, {}, kBlockSize) == kInterrupted ? kInterrupted : length;
}

template <Way kWay>
KernelResult run_ecb(Object* mode, const Array* input, int32_t from, int32_t length, Array* output, int32_t to) {
  const std::optional<Job> job = job_for_mode(mode, input, from, length, output, to);
  if (!job) return kDeclined;
  return run_in_blocks(length, [&](int64_t at, int64_t end) {
    return run_side_by_side<kWay>(job->schedule, at, end, job->reader(), job->writer());
  });
}

// The last block of cipher text.
uint8_t* chained_block_of(Object* mode) {
  static const int32_t offset = find_field_offset(*mode->klass(), "r");
  return mode->get_ref<Array>(offset)->data<uint8_t>();
}

// The fields of a CounterMode. Its counter is a big-endian number, and a block of the key stream may be used in part.
class Counter {
 public:
  explicit Counter(Object* mode) {
    static const std::array offsets = {find_field_offset(*mode->klass(), "counter"),
                                       find_field_offset(*mode->klass(), "encryptedCounter"),
                                       find_field_offset(*mode->klass(), "used")};
    number_ = mode->get_ref<Array>(offsets[0])->data<uint8_t>();
    stream_ = mode->get_ref<Array>(offsets[1])->data<uint8_t>();
    used_ = mode->address_at<int32_t>(offsets[2]);
  }

  // The bytes from `at` to `end`. Afterwards the fields are as the library's own loop would leave them, but for a key
  // stream that is used up.
  int64_t crypt(Job job, int64_t at, int64_t end) const {
    at = use_stream(job, at, end);
    const Job whole{job.schedule, job.input + at, job.output + at};
    const int64_t blocks = (end - at) / kBlockSize;
    encrypt_next(job.schedule, blocks, whole.xoring_writer(whole.input));
    at += blocks * kBlockSize;
    if (at == end) return end;
    encrypt_next(job.schedule, 1, [this](int64_t /*i*/, const auto& block) { store_vector(stream_, block.lane(0)); });
    *used_ = 0;
    return use_stream(job, at, end);
  }

 private:
  int64_t use_stream(Job job, int64_t at, int64_t end) const {
    for (; at < end && *used_ < kBlockSize; at++) job.output[at] = job.input[at] ^ stream_[(*used_)++];
    return at;
  }

  template <typename Give>
  void encrypt_next(const Array* schedule, int64_t count, Give give) const {
    auto* halves = reinterpret_cast<uint64_t*>(number_);
    for (int64_t at = 0; at < count;) {
      // A vector counts in the low halves of its lanes, so a run ends where that half wraps around.
      const uint64_t high = __builtin_bswap64(halves[0]);
      const uint64_t low = __builtin_bswap64(halves[1]);
      const auto length = static_cast<int64_t>(std::min<uint64_t>(count - at - 1, ~low) + 1);
      const auto take = [=]<typename Vector>(int64_t i, Vector& blocks) {
        const __m128i number = _mm_set_epi64x(static_cast<int64_t>(high), static_cast<int64_t>(low + (i - at)));
        blocks = reverse_bytes(Vector::each(number).plus(Vector::numbers()));
      };
      at = run_side_by_side<Way::Encrypt>(schedule, at, at + length, take, give);
      halves[0] = __builtin_bswap64(high + (low + length == 0 ? 1 : 0));
      halves[1] = __builtin_bswap64(low + length);
    }
  }

  uint8_t* number_;
  uint8_t* stream_;
  int32_t* used_;
};

}  // namespace

KernelResult aes_encrypt(Object* cipher, const Array* input, int32_t from, Array* output, int32_t to) {
  return run_one_block<Way::Encrypt>(cipher, input, from, output, to);
}

KernelResult aes_decrypt(Object* cipher, const Array* input, int32_t from, Array* output, int32_t to) {
  return run_one_block<Way::Decrypt>(cipher, input, from, output, to);
}

KernelResult ecb_encrypt(Object* mode, const Array* input, int32_t from, int32_t length, Array* output, int32_t to) {
  return run_ecb<Way::Encrypt>(mode, input, from, length, output, to);
}

KernelResult ecb_decrypt(Object* mode, const Array* input, int32_t from, int32_t length, Array* output, int32_t to) {
  return run_ecb<Way::Decrypt>(mode, input, from, length, output, to);
}

KernelResult cbc_encrypt(Object* mode, const Array* input, int32_t from, int32_t length, Array* output, int32_t to) {
  const std::optional<Job> job = job_for_mode(mode, input, from, length, output, to);
  if (!job || length % kBlockSize != 0) return kDeclined;
  return run_in_blocks(length, [job = *job, chained = chained_block_of(mode)](int64_t at, int64_t end) {
    const auto take = [=](int64_t i, Lanes<1>& block) {
      block = Lanes<1>::at(job.input + i * kBlockSize) ^ Lanes<1>::at(chained);
    };
    return run_one_by_one<Way::Encrypt>(job.schedule, at, end, take, [=](int64_t i, const Lanes<1>& block) {
      block.store(job.output + i * kBlockSize);
      block.store(chained);
    });
  });
}

KernelResult cbc_decrypt(Object* mode, const Array* input, int32_t from, int32_t length, Array* output, int32_t to) {
  const std::optional<Job> job = job_for_mode(mode, input, from, length, output, to);
  if (!job || length % kBlockSize != 0 || (input == output && std::abs(from - to) < length)) return kDeclined;
  return run_in_blocks(length, [job = *job, chained = chained_block_of(mode)](int64_t at, int64_t end) {
    if (at == end) return end;
    run_one_by_one<Way::Decrypt>(job.schedule, at, at + 1, job.reader(), [=](int64_t i, const Lanes<1>& block) {
      job.writer()(i, block ^ Lanes<1>::at(chained));
    });
    run_side_by_side<Way::Decrypt>(job.schedule, at + 1, end, job.reader(), job.xoring_writer(job.input - kBlockSize));
    std::memcpy(chained, job.input + (end - 1) * kBlockSize, kBlockSize);
    return end;
  });
}

KernelResult ctr_crypt(Object* mode, const Array* input, int32_t from, int32_t length, Array* output, int32_t to) {
  const std::optional<Job> job = job_for_mode(mode, input, from, length, output, to);
  if (!job) return kDeclined;
  return run_in_strips(length, [&](int64_t at, int64_t end) { return Counter(mode).crypt(*job, at, end); });
}

}  // namespace minispot::kernels
