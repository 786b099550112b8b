// The old space. A compaction leaves it dense, and a concurrent marking leaves gaps where the dead were:
//
//     | A   B C     D | E F |           A to D were marked, and E and F found no gap
//                     ^     ^
//              gaps' end    top
//
// Nothing is swept. The marks become the map of the words that are occupied, and the dead are never read again.
// Allocation takes the next gap that fits, in order of address. Each class of sizes searches on from where it stopped,
// so smaller objects follow behind the larger, and fill what those have passed over.
#pragma once

#include <array>
#include <vector>

#include "base/function_ref.h"
#include "heap/object_starts.h"
#include "heap/space.h"
#include "heap/word_map.h"

namespace minispot {

using RangeVisitor = FunctionRef<void(AddressRange)>;

// Reads like a WordMap of the words that are occupied. It does not follow the top.
struct OccupiedWords {
  void prefetch(Ref word) const { map.prefetch(word); }
  bool has(Ref word) const { return address_of(word) < gaps_end ? map.has(word) : address_of(word) < top; }
  uintptr_t start_of_last_run(AddressRange range) const {
    return range.start >= gaps_end
               ? range.start
               : map.start_of_last_run({range.start, std::min(range.end(), gaps_end) - range.start});
  }
  uintptr_t next_set(uintptr_t address, uintptr_t end) const {
    if (address < gaps_end) address = map.next_set(address, std::min(end, gaps_end));
    return address < std::min(top, end) ? address : end;
  }

  const WordMap& map;
  uintptr_t gaps_end;
  uintptr_t top;
};

// The searches for gaps of one pause. Their effort is counted in gaps that are looked at.
struct GapSearch {
  bool is_hurried() const { return effort > most_effort; }

  size_t most_effort = SIZE_MAX;  // Beyond it they look only briefly, and only for long gaps.
  size_t effort = 0;
  std::vector<AddressRange> taken{};  // Found, and not yet occupied.
};

class OldSpace : public Space {
 public:
  // The unit of a search for gaps, and of an evacuation.
  static constexpr size_t kChunkBytes = 256 * kKiB;

  OldSpace(AddressRange range, AddressRange heap);

  // Without the gaps, which `used` includes.
  size_t occupied_bytes() const { return used() - gap_bytes_.load(std::memory_order_relaxed); }
  OccupiedWords occupied_words() const { return {occupied_, gaps_end_, top()}; }

  // At least `size` free bytes, in a gap or else at the top, where the caller must check for room. They stay free until
  // `occupy` is given some of them, from their start, so the caller must name them as taken meanwhile.
  AddressRange find_room(size_t size, GapSearch& search);
  AddressRange find_room(size_t size);
  void occupy(AddressRange range);

  // The rest is for collections.
  // Frees all that is not marked. `marks` is left with stale bits, below the top as it was.
  void keep_only(WordMap& marks, size_t marked_bytes);
  void add_gap_at_top(size_t size);
  // For a compaction.
  void forget_gaps();
  void for_each_gap(uintptr_t from, size_t least_size, RangeVisitor visit);
  // As Space::trim_to, and with the pages of large gaps.
  void trim_with_gaps_to(size_t bytes);

  // For an evacuation. A chunk is named by its first address. The gaps in a closed one are not filled.
  size_t chunk_number(uintptr_t address) const { return (address - start()) / kChunkBytes; }
  size_t occupied_bytes_in(uintptr_t chunk) const;
  void close(uintptr_t chunk) { is_closed_[chunk_number(chunk)] = true; }
  void open(uintptr_t chunk);
  // Below the gaps' end.
  void vacate(AddressRange range);
  void lower_top();

  ObjectStarts starts;

 private:
  static constexpr size_t kSizeClasses = 34;

  uint32_t measure_longest_gap(AddressRange chunk, size_t& effort) const;
  uintptr_t first_closed_chunk(uintptr_t from, uintptr_t end) const;
  // These two move `from` toward the next gap of the size, and say whether it got there.
  bool seek_gap_before(uintptr_t end, uintptr_t& from, size_t size, size_t& effort) const;
  bool seek_gap(uintptr_t& from, size_t size, size_t& effort, size_t most_effort);

  WordMap occupied_;  // Below `gaps_end_`.
  uintptr_t gaps_end_;
  std::atomic<size_t> gap_bytes_ = 0;
  std::array<uintptr_t, kSizeClasses> searched_to_{};
  // No gap that starts in a chunk is longer, so only one class has to read the map of a dense one. 0 until measured.
  Reservation<uint32_t> longest_gaps_;
  Reservation<bool> is_closed_;
};

}  // namespace minispot
