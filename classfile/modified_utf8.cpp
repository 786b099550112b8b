#include "classfile/modified_utf8.h"

#include <algorithm>
#include <vector>

namespace minispot {
namespace {

constexpr int kPayloadBits = 6;  // In each byte but the first.
constexpr uint32_t kReplacementCharacter = 0xFFFD;

bool is_continuation(std::string_view text, size_t at) { return at < text.size() && (text[at] & 0xC0) == 0x80; }
bool is_high_surrogate(uint32_t unit) { return (unit & 0xFC00) == 0xD800; }
bool is_low_surrogate(uint32_t unit) { return (unit & 0xFC00) == 0xDC00; }

struct Sequence {
  uint16_t unit;
  size_t length;
};

Sequence first_sequence(std::string_view text) {
  auto lead = static_cast<uint8_t>(text[0]);
  auto payload = [&](size_t at) { return text[at] & 0x3F; };
  if ((lead & 0xE0) == 0xC0 && is_continuation(text, 1)) {
    return {static_cast<uint16_t>((lead & 0x1F) << kPayloadBits | payload(1)), 2};
  }
  if ((lead & 0xF0) == 0xE0 && is_continuation(text, 1) && is_continuation(text, 2)) {
    return {static_cast<uint16_t>(((lead & 0x0F) << kPayloadBits | payload(1)) << kPayloadBits | payload(2)), 3};
  }
  return {lead, 1};
}

template <typename Visit>
void for_each_sequence(std::string_view text, Visit visit) {
  while (!text.empty()) {
    Sequence sequence = first_sequence(text);
    visit(sequence);
    text.remove_prefix(sequence.length);
  }
}

size_t standard_length(uint32_t code_point) {
  if (code_point < 0x80) return 1;
  if (code_point < 0x800) return 2;
  return code_point < 0x10000 ? 3 : 4;
}

size_t modified_length(uint16_t unit) { return unit == 0 ? 2 : standard_length(unit); }

void append_sequence(std::string& out, uint32_t value, size_t length) {
  static constexpr uint8_t kLeadMarks[] = {0x00, 0xC0, 0xE0, 0xF0};
  size_t shift = (length - 1) * kPayloadBits;
  out += static_cast<char>(kLeadMarks[length - 1] | value >> shift);
  while (shift > 0) {
    shift -= kPayloadBits;
    out += static_cast<char>(0x80 | (value >> shift & 0x3F));
  }
}

template <typename Unit>
std::string encode(std::span<const Unit> units) {
  const auto is_one_byte = [](Unit unit) { return modified_length(unit) == 1; };
  const auto rest = std::ranges::find_if_not(units, is_one_byte);
  std::string out(units.begin(), rest);
  for (Unit unit : std::span(rest, units.end())) append_sequence(out, unit, modified_length(unit));
  return out;
}

}  // namespace

bool is_ascii(std::string_view text) {
  char all_bits = 0;
  for (char byte : text) all_bits |= byte;
  return (all_bits & 0x80) == 0;
}

bool is_valid_modified_utf8(std::string_view text) {
  if (is_ascii(text)) return text.find('\0') == std::string_view::npos;
  bool valid = true;
  for_each_sequence(text, [&](Sequence sequence) { valid &= sequence.length == modified_length(sequence.unit); });
  return valid;
}

DecodedSize decoded_size(std::string_view text) {
  if (is_ascii(text)) return {text.size(), true};
  DecodedSize size{0, true};
  for_each_sequence(text, [&](Sequence sequence) {
    size.length++;
    size.is_latin1 &= sequence.unit <= UINT8_MAX;
  });
  return size;
}

void decode_modified_utf8(std::string_view text, uint16_t* out) {
  for_each_sequence(text, [&](Sequence sequence) { *out++ = sequence.unit; });
}

void decode_modified_utf8(std::string_view text, uint8_t* out) {
  for_each_sequence(text, [&](Sequence sequence) { *out++ = static_cast<uint8_t>(sequence.unit); });
}

std::string encode_modified_utf8(std::span<const uint16_t> utf16) { return encode(utf16); }
std::string encode_modified_utf8(std::span<const uint8_t> latin1) { return encode(latin1); }

std::string to_standard_utf8(std::string_view modified) {
  if (is_ascii(modified)) return std::string(modified);
  std::vector<uint16_t> units(decoded_size(modified).length);
  decode_modified_utf8(modified, units.data());

  std::string out;
  for (size_t i = 0; i < units.size(); i++) {
    uint32_t code_point = units[i];
    if (is_high_surrogate(code_point) && i + 1 < units.size() && is_low_surrogate(units[i + 1])) {
      code_point = 0x10000 + ((code_point & 0x3FF) << 10 | (units[++i] & 0x3FF));
    } else if (is_high_surrogate(code_point) || is_low_surrogate(code_point)) {
      code_point = kReplacementCharacter;
    }
    append_sequence(out, code_point, standard_length(code_point));
  }
  return out;
}

}  // namespace minispot
