// The loops of StringLatin1, StringUTF16 and StringCoding. Each takes the parameters of its Java method.
#pragma once

#include "heap/object.h"
#include "x64/kernels/kernels.h"

namespace minispot {
class JavaThread;
}

namespace minispot::kernels {

KernelResult strings_equal(const Array* a, const Array* b);
KernelResult latin1_compare(const Array* a, const Array* b);
KernelResult utf16_compare(const Array* a, const Array* b);
// Of Latin-1 with UTF-16.
KernelResult mixed_compare(const Array* a, const Array* b, int32_t a_length, int32_t b_length);
KernelResult latin1_index_of(const Array* text, int32_t end, const Array* pattern, int32_t length, int32_t start);
KernelResult latin1_last_index_of_char(const Array* text, int32_t letter, int32_t from);
KernelResult utf16_last_index_of_char(const Array* text, int32_t letter, int32_t from);
KernelResult latin1_index_of_char(const Array* text, int32_t letter, int32_t start, int32_t end);
KernelResult utf16_index_of(const Array* text, int32_t end, const Array* pattern, int32_t length, int32_t start);
KernelResult utf16_index_of_latin1(const Array* text, int32_t end, const Array* pattern, int32_t length, int32_t start);
KernelResult utf16_index_of_char(const Array* text, int32_t letter, int32_t start, int32_t end);
KernelResult count_positives(const Array* bytes, int32_t start, int32_t count);
KernelResult has_negatives(const Array* bytes, int32_t start, int32_t count);

// "Bytes" is a byte array that holds UTF-16; positions in it count chars.
KernelResult inflate_to_chars(const Array* source, int32_t from, Array* target, int32_t to, int32_t count);
KernelResult inflate_to_bytes(const Array* source, int32_t from, Array* target, int32_t to, int32_t count);
KernelResult copy_to_chars(const Array* source, int32_t from, int32_t end, Array* target, int32_t to);
// Its callers have checked the range.
Ref chars_to_new_bytes(JavaThread& thread, Ref chars, int32_t from, int32_t count);
KernelResult encode_chars_as_ascii(const Array* source, int32_t from, Array* target, int32_t to, int32_t count);
KernelResult encode_chars_as_latin1(const Array* source, int32_t from, Array* target, int32_t to, int32_t count);
KernelResult encode_bytes_as_latin1(const Array* source, int32_t from, Array* target, int32_t to, int32_t count);
KernelResult compress_chars(const Array* source, int32_t from, Array* target, int32_t to, int32_t count);
KernelResult compress_bytes(const Array* source, int32_t from, Array* target, int32_t to, int32_t count);

}  // namespace minispot::kernels
