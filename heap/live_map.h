// Which words of the heap are alive, and where a compaction puts them.
//
// There is a bit for every word of every live object. An object's new address is that of its 64-word block's first
// live word, plus the live words before it in the block, so objects need no forwarding pointer.
//
//     a block's bits:  11 000 111 0 11      the last object goes to the block's destination + 5 words
//
// After Kermany and Petrank, "The Compressor", PLDI 2006.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "heap/object_fields.h"
#include "heap/reservation.h"

namespace minispot {

class LiveMap {
 public:
  explicit LiveMap(AddressRange heap) : first_word_(word_at(heap.start)), blocks_(heap.size / kBlockBytes + 1) {}

  void clear() { blocks_.discard_from(0); }

  bool is_live(Ref ref) const { return ((block_of(ref).live >> bit_of(ref)) & 1) != 0; }

  void prefetch(Ref ref) const { __builtin_prefetch(&block_of(ref)); }

  void mark(Ref ref, size_t size) {
    Block* block = &block_of(ref);
    size_t first_bit = bit_of(ref);
    if (const size_t words = size >> kRefShift; first_bit + words < kBlockWords) [[likely]] {
      block->live |= ((uint64_t{1} << words) - 1) << first_bit;
      return;
    }
    for (size_t words = size >> kRefShift; words != 0; block++, first_bit = 0) {
      const size_t count = std::min(words, kBlockWords - first_bit);
      block->live |= (~uint64_t{0} >> (kBlockWords - count)) << first_bit;
      words -= count;
    }
  }

  // Places the live words of `range`, which starts a block, at `destination`. Returns their end.
  uintptr_t plan(AddressRange range, uintptr_t destination) {
    for (uintptr_t address = range.start; address < range.end(); address += kBlockBytes) {
      Block& block = block_of(word_at(address));
      block.destination = word_at(destination);
      destination += size_t{count_bits(block.live)} << kRefShift;
    }
    return destination;
  }

  Ref new_location(Ref ref) const {
    const Block& block = block_of(ref);
    return block.destination + count_bits(block.live & ((uint64_t{1} << bit_of(ref)) - 1));
  }

  // The end of the live words that `range` starts with.
  uintptr_t first_gap(AddressRange range) const {
    uintptr_t address = range.start;
    while (address < range.end() && block_of(word_at(address)).live == ~uint64_t{0}) address += kBlockBytes;
    return address + (static_cast<size_t>(std::countr_one(block_of(word_at(address)).live)) << kRefShift);
  }

  // The first live address from `address` on; `end` or beyond if there is none before that.
  uintptr_t next_live(uintptr_t address, uintptr_t end) const {
    for (; address < end; address = align_down(address, kBlockBytes) + kBlockBytes) {
      const uint64_t ahead = block_of(word_at(address)).live >> bit_of(word_at(address));
      if (ahead != 0) return address + (static_cast<size_t>(std::countr_zero(ahead)) << kRefShift);
    }
    return end;
  }

 private:
  static constexpr size_t kBlockWords = 64;
  static constexpr size_t kBlockBytes = kBlockWords << kRefShift;

  struct Block {
    uint64_t live;
    Ref destination;
  };

  // The baseline target would make std::popcount a library call.
  static uint32_t count_bits(uint64_t bits) {
    asm("popcnt %0, %0" : "+r"(bits) : : "cc");
    return static_cast<uint32_t>(bits);
  }
  static Ref word_at(uintptr_t address) { return encode(object_at(address)); }
  static size_t bit_of(Ref ref) { return ref % kBlockWords; }
  Block& block_of(Ref ref) const { return blocks_[(ref - first_word_) / kBlockWords]; }

  Ref first_word_;
  Reservation<Block> blocks_;
};

}  // namespace minispot
