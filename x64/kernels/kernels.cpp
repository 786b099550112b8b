#include "x64/kernels/kernels.h"

#include <algorithm>

#include "base/check.h"
#include "runtime/classes/intrinsics.h"
#include "runtime/classes/method.h"
#include "x64/cpu_features.h"
#include "x64/kernels/array_kernels.h"
#include "x64/kernels/base64_kernels.h"
#include "x64/kernels/big_integer_kernels.h"
#include "x64/kernels/chacha_kernel.h"
#include "x64/kernels/checksum_kernels.h"
#include "x64/kernels/cipher_kernels.h"
#include "x64/kernels/digest_kernels.h"
#include "x64/kernels/ghash_kernel.h"
#include "x64/kernels/hash_kernels.h"
#include "x64/kernels/poly1305_kernel.h"
#include "x64/kernels/sort_kernel.h"
#include "x64/kernels/string_kernels.h"
#include "x64/macro_assembler.h"

namespace minispot {
namespace {

using namespace Xbyak::util;
using enum Kernel::Effect;

struct Row {
  template <typename Function>
  Row(Intrinsic id, Function* function, Kernel::Effect effect = None, bool CpuFeatures::*feature = &CpuFeatures::sse42)
      : intrinsic(id), kernel{reinterpret_cast<const void*>(function), effect}, needs(feature) {}

  Intrinsic intrinsic;
  Kernel kernel;
  bool CpuFeatures::*needs;
};

const Row kRows[] = {
    {Intrinsic::ArrayCopy, kernels::array_copy, WritesAnyArray},
    {Intrinsic::ObjectClone, kernels::clone_in_buffer},
    {Intrinsic::CopyMemory, kernels::copy_memory, WritesAnyArray},
    {Intrinsic::ArraysEqualsBytes, kernels::byte_arrays_equal},
    {Intrinsic::ArraysEqualsChars, kernels::char_arrays_equal},
    {Intrinsic::VectorizedMismatch, kernels::mismatch},
    {Intrinsic::SortInts, kernels::sort_ints, WritesInts, &CpuFeatures::avx2},
    {Intrinsic::PartitionInts, kernels::partition_ints, EntersRuntime, &CpuFeatures::avx2},
    {Intrinsic::Latin1Equals, kernels::strings_equal},
    {Intrinsic::Utf16Equals, kernels::strings_equal},
    {Intrinsic::Latin1CompareTo, kernels::latin1_compare},
    {Intrinsic::Utf16CompareTo, kernels::utf16_compare},
    {Intrinsic::MixedCompareTo, kernels::mixed_compare},
    {Intrinsic::Latin1HashCode, kernels::latin1_hash},
    {Intrinsic::Utf16HashCode, kernels::utf16_hash},
    {Intrinsic::ArraysHashBytes, kernels::byte_array_hash},
    {Intrinsic::ArraysHashChars, kernels::char_array_hash},
    {Intrinsic::ArraysHashInts, kernels::int_array_hash},
    {Intrinsic::VectorizedHashCode, kernels::range_hash},
    {Intrinsic::Utf16IndexOf, kernels::utf16_index_of},
    {Intrinsic::Utf16IndexOfLatin1, kernels::utf16_index_of_latin1},
    {Intrinsic::Utf16IndexOfChar, kernels::utf16_index_of_char},
    {Intrinsic::Utf16IndexOfCharUnchecked, kernels::utf16_index_of_char},
    {Intrinsic::Latin1IndexOf, kernels::latin1_index_of},
    {Intrinsic::Latin1IndexOfChar, kernels::latin1_index_of_char},
    {Intrinsic::Latin1LastIndexOfChar, kernels::latin1_last_index_of_char},
    {Intrinsic::Utf16LastIndexOfChar, kernels::utf16_last_index_of_char},
    {Intrinsic::Latin1InflateToChars, kernels::inflate_to_chars, WritesChars},
    {Intrinsic::Latin1InflateToBytes, kernels::inflate_to_bytes, WritesBytes},
    {Intrinsic::Utf16CompressAllChars, kernels::compress_chars, WritesBytes},
    {Intrinsic::Utf16CompressAllBytes, kernels::compress_bytes, WritesBytes},
    {Intrinsic::Utf16CompressChars, kernels::encode_chars_as_latin1, WritesBytes},
    {Intrinsic::Utf16CompressBytes, kernels::encode_bytes_as_latin1, WritesBytes},
    {Intrinsic::Utf16GetChars, kernels::copy_to_chars, WritesChars},
    {Intrinsic::Utf16ToBytes, kernels::chars_to_new_bytes, EntersRuntime},
    {Intrinsic::EncodeCharsAsAscii, kernels::encode_chars_as_ascii, WritesBytes},
    {Intrinsic::EncodeCharsAsLatin1, kernels::encode_chars_as_latin1, WritesBytes},
    {Intrinsic::EncodeBytesAsLatin1, kernels::encode_bytes_as_latin1, WritesBytes},
    {Intrinsic::CountPositives, kernels::count_positives},
    {Intrinsic::HasNegatives, kernels::has_negatives},
    {Intrinsic::Base64Encode, kernels::base64_encode, WritesBytes, &CpuFeatures::avx2},
    {Intrinsic::Base64Decode, kernels::base64_decode, WritesBytes, &CpuFeatures::avx2},
    {Intrinsic::BigMultiplyToLen, kernels::multiply, EntersRuntime},
    {Intrinsic::BigSquareToLen, kernels::square, WritesInts},
    {Intrinsic::BigMulAdd, kernels::multiply_add, WritesInts},
    {Intrinsic::BigMontgomeryMultiply, kernels::montgomery_multiply, WritesInts},
    {Intrinsic::BigMontgomerySquare, kernels::montgomery_square, WritesInts},
    {Intrinsic::BigAdd, kernels::add_magnitudes, EntersRuntime},
    {Intrinsic::BigSubtract, kernels::subtract_magnitudes, EntersRuntime},
    {Intrinsic::BigDivideByInt, kernels::divide_by_int, EntersRuntime},
    {Intrinsic::BigMulSub, kernels::multiply_subtract, WritesInts},
    {Intrinsic::Sha1Block, kernels::sha1_block, WritesInts, &CpuFeatures::sha},
    {Intrinsic::Sha256Block, kernels::sha256_block, WritesInts, &CpuFeatures::sha},
    {Intrinsic::Sha512Block, kernels::sha512_block, WritesAnyArray, &CpuFeatures::bmi2},
    {Intrinsic::AesEncrypt, kernels::aes_encrypt, WritesBytes, &CpuFeatures::aes},
    {Intrinsic::AesDecrypt, kernels::aes_decrypt, WritesBytes, &CpuFeatures::aes},
    {Intrinsic::EcbEncrypt, kernels::ecb_encrypt, WritesOnce, &CpuFeatures::aes},
    {Intrinsic::EcbDecrypt, kernels::ecb_decrypt, WritesOnce, &CpuFeatures::aes},
    {Intrinsic::CbcEncrypt, kernels::cbc_encrypt, WritesOnce, &CpuFeatures::aes},
    {Intrinsic::CbcDecrypt, kernels::cbc_decrypt, WritesOnce, &CpuFeatures::aes},
    {Intrinsic::CounterCrypt, kernels::ctr_crypt, WritesOnce, &CpuFeatures::aes},
    {Intrinsic::GhashBlocks, kernels::ghash_blocks, WritesAnyArray, &CpuFeatures::clmul},
    {Intrinsic::ChaCha20Blocks, kernels::chacha20_blocks, WritesBytes, &CpuFeatures::avx2},
    {Intrinsic::Poly1305Blocks, kernels::poly1305_blocks, WritesAnyArray},
    {Intrinsic::Crc32cUpdateBytes, kernels::crc32c_of_bytes},
    {Intrinsic::Crc32Update, kernels::crc32_of_byte},
    {Intrinsic::Crc32UpdateBytes, kernels::crc32_of_bytes},
    {Intrinsic::Adler32UpdateBytes, kernels::adler32_of_bytes},
    {Intrinsic::Crc32UpdateBuffer, kernels::crc32_of_buffer, EntersRuntime},
    {Intrinsic::Crc32cUpdateBuffer, kernels::crc32c_of_buffer, EntersRuntime},
    {Intrinsic::Adler32UpdateBuffer, kernels::adler32_of_buffer, EntersRuntime},
};

// Java's argument registers are C's, rotated by one, so each move frees the next one's destination. Java's last is C's
// first, and waits in kScratch.
void pass_arguments(MacroAssembler& masm, std::span<const BasicType> types) {
  constexpr int kLast = kArgumentGprCount - 1;
  static_assert(kArgumentGprs[kLast] == kCArgumentGprs[0]);
  if (std::ssize(types) > kLast) masm.mov(kScratch, argument_register(kLast));
  for (int i = 0; i < std::ssize(types); i++) {
    const Reg64 source = i == kLast ? kScratch : argument_register(i);
    if (types[i] == BasicType::Reference) {
      masm.decode(c_argument_register(i), source);
    } else {
      masm.mov(c_argument_register(i), source);
    }
  }
}

void try_leaf(MacroAssembler& masm, const Method& method, const Kernel& kernel, const void* fallback) {
  const std::span<const BasicType> types = method.signature.arguments();
  const int count = std::min<int>(method.signature.count, kArgumentGprCount);
  const int on_stack = method.signature.count - count;
  auto saved = [on_stack](int index) { return qword[rsp + (on_stack + index) * kWordSize]; };
  Label entry;
  Label declined;
  masm.L(entry);
  masm.enter_frame(align_up(method.signature.count * kWordSize, kStackAlignment));
  for (int i = 0; i < count; i++) masm.mov(saved(i), argument_register(i));
  for (int i = 0; i < on_stack; i++) {
    GUARANTEE(types[count + i] != BasicType::Reference);
    masm.mov(kScratch, qword[rbp + kStackArgumentsOffset + i * kWordSize]);
    masm.mov(qword[rsp + i * kWordSize], kScratch);
  }
  pass_arguments(masm, types.first(count));
  masm.call_leaf(LeafFunction(kernel.function));
  masm.test(kResult, kResult);
  masm.js(declined, MacroAssembler::T_SHORT);
  masm.leave();
  masm.ret();

  masm.L(declined);
  for (int i = 0; i < count; i++) masm.mov(argument_register(i), saved(i));
  masm.leave();
  masm.cmp(kResult, static_cast<int>(kDeclined));
  masm.jump_to(Cc::Equal, fallback);
  masm.load_address(kMethod, &method);
  masm.lea(kCallScratch, ptr[rip + entry]);
  masm.jump_to(Stub::ResumeKernel);
}

}  // namespace

const Kernel* kernel_of(const Method& method) {
  if (method.intrinsic == Intrinsic::None) return nullptr;
  const Row* row = std::ranges::find(kRows, method.intrinsic, &Row::intrinsic);
  return row != std::end(kRows) && cpu_features().*row->needs ? &row->kernel : nullptr;
}

CodeAddress generate_kernel_entry(const Method& method, const void* fallback) {
  const Kernel& kernel = *kernel_of(method);
  MacroAssembler masm;
  if (kernel.effect == EntersRuntime) {
    masm.load_address(kScratch, &function_row(kernel.function, /*narrow_result=*/true));
    masm.jump_to(Stub::RuntimeCall);
  } else {
    try_leaf(masm, method, kernel, fallback);
  }
  return masm.install(method.log_name() + " [kernel]");
}

}  // namespace minispot
