// HPROF's framing, written through one small buffer. Numbers are big-endian, and an id has 8 bytes.
//
//     file:     "JAVA PROFILE 1.0.2" | the size of an id | the time | records
//     record:   tag | time | length | body
//
// The objects and roots are items in records of the tag HeapSegment. An item is never split between segments, and its
// writer says its size first, so no length is ever patched in the file, which may be compressed.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/basic_type.h"
#include "tooling/heap_dump/dump_file.h"

namespace minispot::hprof {

using Id = uint64_t;

enum class Record : uint8_t {
  Text = 0x01,
  LoadClass = 0x02,
  Frame = 0x04,
  Trace = 0x05,
  HeapSegment = 0x1c,
  HeapEnd = 0x2c,
};

enum class Item : uint8_t {
  JniGlobalRoot = 0x01,
  JniLocalRoot = 0x02,
  FrameRoot = 0x03,
  SystemClassRoot = 0x05,
  ThreadBlockRoot = 0x06,
  MonitorRoot = 0x07,
  ThreadRoot = 0x08,
  Class = 0x20,
  Instance = 0x21,
  ObjectArray = 0x22,
  PrimitiveArray = 0x23,
  UnknownRoot = 0xff,
};

// The primitives have the numbers of `newarray` here too.
constexpr uint8_t code_of(BasicType type) { return type == BasicType::Reference ? 2 : static_cast<uint8_t>(type); }
constexpr size_t dumped_size_of(BasicType type) { return type == BasicType::Reference ? sizeof(Id) : size_of(type); }

inline Id id_of(const void* address) { return reinterpret_cast<uintptr_t>(address); }

class Writer {
 public:
  static constexpr size_t kLargestItem = UINT32_MAX - 1;

  explicit Writer(DumpFile& file);

  // `size` is that of what follows the tag, or the length.
  void begin(Record tag, size_t size);
  void begin(Item tag, size_t size);
  void finish();

  // Each value takes as many bytes as its type does.
  template <std::unsigned_integral... Values>
  void put(Values... values) {
    (put_number(values, sizeof(values)), ...);
  }
  void put_text(std::string_view text);
  // Fields or elements, as they lie in the heap.
  void put_values(BasicType type, const void* first, size_t count = 1);

  // A whole record or item of fixed size.
  template <typename Tag, std::unsigned_integral... Values>
  void add(Tag tag, Values... values) {
    begin(tag, (sizeof(values) + ...));
    put(values...);
  }

 private:
  void put_number(uint64_t value, size_t size);
  void flush();

  DumpFile& file_;
  std::vector<std::byte> buffer_;
  size_t used_ = 0;
  bool holds_open_segment_ = false;  // The buffer then starts with its header, whose length is yet to be set.
};

}  // namespace minispot::hprof
