// Big-endian numbers in a class file's bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace minispot {

using ByteSpan = std::span<const uint8_t>;

constexpr uint16_t read_u2(const uint8_t* at) { return static_cast<uint16_t>(at[0] << 8 | at[1]); }
constexpr uint32_t read_u4(const uint8_t* at) { return uint32_t{read_u2(at)} << 16 | read_u2(at + 2); }
constexpr uint64_t read_u8(const uint8_t* at) { return uint64_t{read_u4(at)} << 32 | read_u4(at + 4); }

// A list of pool indices as the class file has it: a count, then the indices. Empty if there is no such list.
class IndexList {
 public:
  struct Iterator {
    uint16_t operator*() const { return read_u2(at); }
    void operator++() { at += 2; }
    bool operator==(const Iterator&) const = default;
    const uint8_t* at;
  };

  IndexList() = default;
  explicit IndexList(const uint8_t* count) : count_(count) {}

  size_t size() const { return count_ == nullptr ? 0 : read_u2(count_); }
  bool empty() const { return size() == 0; }
  uint16_t operator[](size_t position) const { return read_u2(count_ + 2 + 2 * position); }
  Iterator begin() const { return {count_ == nullptr ? nullptr : count_ + 2}; }
  Iterator end() const { return {begin().at + 2 * size()}; }

 private:
  const uint8_t* count_ = nullptr;
};

}  // namespace minispot
