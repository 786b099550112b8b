// The encoding of debug info's stream, in both directions. A number takes seven bits to a byte.
//
//     references:  count, (location, decoded)...
//     scope:       monitor count, (eliminated, value)...;  local count, value...;  stack depth, value...
//     state:       scope count, offset of each scope...;  object count, (kind, class, length, field count, field...)...
#pragma once

#include <cstdint>
#include <string>

#include "runtime/code/debug_info.h"

namespace minispot {

struct DebugStreamFormat {
  static constexpr int kPayloadBits = 7;
  static constexpr uint8_t kMore = 1U << kPayloadBits;
  static constexpr int kLocationKindBits = 2;
  static constexpr int kValueTypeBits = 2;

  // Keeps small negative numbers short, by putting the sign last.
  static constexpr uint64_t fold(int64_t number) { return (static_cast<uint64_t>(number) << 1) ^ (number >> 63); }
  static constexpr int64_t unfold(uint64_t bits) { return static_cast<int64_t>((bits >> 1) ^ -(bits & 1)); }
  static constexpr uint64_t low_bits(uint64_t number, int count) { return number & ((1U << count) - 1); }
};

class DebugStreamWriter : DebugStreamFormat {
 public:
  void number(uint64_t value) {
    for (; value >= kMore; value >>= kPayloadBits) bytes_.push_back(static_cast<char>(value | kMore));
    bytes_.push_back(static_cast<char>(value));
  }

  void location(Location where) { number(fold(where.number) << kLocationKindBits | static_cast<int>(where.kind)); }

  void value(const DebugValue& what) {
    number(static_cast<int>(what.kind) << kValueTypeBits | static_cast<int>(what.type));
    if (what.kind == DebugValue::Kind::Located) {
      location(what.location);
    } else if (what.kind != DebugValue::Kind::Dead) {
      number(fold(static_cast<int64_t>(what.bits)));
    }
  }

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

class DebugStreamReader : DebugStreamFormat {
 public:
  explicit DebugStreamReader(const uint8_t* start) : next_(start) {}

  uint64_t number() {
    uint64_t value = 0;
    for (int shift = 0;; shift += kPayloadBits) {
      const uint8_t byte = *next_++;
      value |= low_bits(byte, kPayloadBits) << shift;
      if (byte < kMore) return value;
    }
  }

  Location location() {
    const uint64_t bits = number();
    const auto kind = static_cast<Location::Kind>(low_bits(bits, kLocationKindBits));
    return {kind, static_cast<int32_t>(unfold(bits >> kLocationKindBits))};
  }

  DebugValue value() {
    const uint64_t head = number();
    DebugValue what;
    what.kind = static_cast<DebugValue::Kind>(head >> kValueTypeBits);
    what.type = static_cast<DebugValue::Type>(low_bits(head, kValueTypeBits));
    if (what.kind == DebugValue::Kind::Located) {
      what.location = location();
    } else if (what.kind != DebugValue::Kind::Dead) {
      what.bits = unfold(number());
    }
    return what;
  }

 private:
  const uint8_t* next_;
};

}  // namespace minispot
