// The records of a StackChunk, as freezing writes them and thawing reads them. See stack_chunk.h.
#pragma once

#include <cstring>
#include "heap/object.h"
#include "runtime/classes/known_fields.h"

namespace minispot {

struct RecordHeader {
  // The traits.
  static constexpr uint8_t kInterpreted = 1;
  static constexpr uint8_t kCompiled = 2;
  static constexpr uint8_t kExit = 4;
  static constexpr uint8_t kNeedsCaller = 8;  // they share stack arguments or saved registers, so they thaw together
  static constexpr uint8_t kLocks = 16;  // no frame: its references are the lock stack's, its places `is_recursive`

  // A place is the offset of a slot from the frame's rbp, plus kDecoded if the slot holds an address.
  static constexpr int32_t kDecoded = 1;
  // For a reference that only keeps the frame's class or code alive.
  // In a compiled frame that is the last, and its place holds the low address of the code instead.
  static constexpr int32_t kNowhere = INT32_MIN;

  static constexpr size_t kInts = 2;

  size_t record_ints() const { return kInts + reference_count + frame_bytes / sizeof(int32_t); }
  int32_t* places() { return reinterpret_cast<int32_t*>(this + 1); }
  void* frame() { return places() + reference_count; }

  uint32_t frame_bytes;
  uint32_t reference_count : 24;
  uint32_t traits : 8;
};
static_assert(sizeof(RecordHeader) == RecordHeader::kInts * sizeof(int32_t));

// Most frames are so small that a call of memcpy would take longer. `bytes` is a multiple of a word, and not 0.
inline void copy_frame_bytes(void* to, const void* from, size_t bytes) {
  using TwoWords [[gnu::vector_size(16), gnu::aligned(1)]] = uint64_t;
  const auto* source = static_cast<const std::byte*>(from);
  auto* target = static_cast<std::byte*>(to);
  std::memcpy(target, source, sizeof(uint64_t));
  for (size_t at = bytes % sizeof(TwoWords); at < bytes; at += sizeof(TwoWords)) {
    *reinterpret_cast<volatile TwoWords*>(target + at) = *reinterpret_cast<const TwoWords*>(source + at);
  }
}

// The used ends of a chunk's arrays. Good until the next safepoint.
struct ChunkCursor {
  explicit ChunkCursor(const Object* chunk)
      : records(chunk->get_ref<Array>(known_fields.StackChunk_records)->data<int32_t>()),
        references(chunk->get_ref<Array>(known_fields.StackChunk_references)->data<Ref>()),
        record(chunk->get<int32_t>(known_fields.StackChunk_sp)),
        reference(chunk->get<int32_t>(known_fields.StackChunk_firstReference)),
        stack_bytes(chunk->get<uint32_t>(known_fields.StackChunk_stackBytes)) {}

  RecordHeader& header() const { return *reinterpret_cast<RecordHeader*>(records + record); }

  void save_in(Object* chunk) const {
    chunk->put(known_fields.StackChunk_sp, record);
    chunk->put(known_fields.StackChunk_firstReference, reference);
    chunk->put(known_fields.StackChunk_stackBytes, stack_bytes);
  }

  int32_t* records;
  Ref* references;
  int32_t record;
  int32_t reference;
  uint32_t stack_bytes;
};

}  // namespace minispot
