// The text encoding of class files and JNI (JVMS 4.4.7): zero takes two bytes, and each surrogate takes three.
// Decoding never reads outside its input: a byte that starts no sequence stands for the character of its value.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace minispot {

bool is_valid_modified_utf8(std::string_view text);
// If so, the bytes are the characters, and need no decoding.
bool is_ascii(std::string_view text);

struct DecodedSize {
  size_t length;   // In UTF-16 units.
  bool is_latin1;  // Every unit is below 256.
};
DecodedSize decoded_size(std::string_view text);

// `out` has room for `decoded_size(text).length` elements.
void decode_modified_utf8(std::string_view text, uint16_t* out);
// The text must be Latin-1.
void decode_modified_utf8(std::string_view text, uint8_t* out);

std::string encode_modified_utf8(std::span<const uint16_t> utf16);
std::string encode_modified_utf8(std::span<const uint8_t> latin1);

// For people and files: standard UTF-8, with U+FFFD for whatever has no encoding there.
std::string to_standard_utf8(std::string_view modified);

}  // namespace minispot
