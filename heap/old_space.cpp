#include "heap/old_space.h"

namespace minispot {
namespace {

// A smaller gap is not worth a search. It waits for a neighbour to die.
constexpr size_t kSmallestGap = 64;
// Nobody looks for the end of a gap beyond this.
constexpr size_t kLongestRoom = 32 * kKiB;
// A search is part of a pause, so it gives up, and the next goes on from there.
constexpr size_t kEffortOfSearch = 4096;
constexpr size_t kEffortOfHurriedSearch = 128;
constexpr size_t kEffortOfChunk = 32;
constexpr size_t kEffortOfRoom = 16;
constexpr size_t kSmallestGapInHurry = 4 * kKiB;
// Larger ones have no class of size. They are rare and their search is quick, so it covers the whole space.
constexpr size_t kLargeSize = 4 * kMiB;

// Two for each power of two.
size_t size_class_of(size_t size) {
  return 2 * (std::bit_width(size / kSmallestGap) - 1) + size * 2 / std::bit_floor(size) % 2;
}

}  // namespace

OldSpace::OldSpace(AddressRange range, AddressRange heap)
    : Space(range),
      starts(range),
      occupied_(heap),
      gaps_end_(range.start),
      longest_gaps_(range.size / kChunkBytes),
      is_closed_(range.size / kChunkBytes) {
  occupied_.prefer_huge_pages_for(range.size);
  searched_to_.fill(range.start);
}

// At least 1, and at most kLargeSize.
uint32_t OldSpace::measure_longest_gap(AddressRange chunk, size_t& effort) const {
  size_t longest = 1;
  effort += kEffortOfChunk;
  for (uintptr_t gap = occupied_.next_clear(chunk.start, chunk.end()); gap < chunk.end(); effort++) {
    const uintptr_t end = occupied_.next_set(gap, std::min(gap + kLargeSize, gaps_end_));
    longest = std::max(longest, end - gap);
    gap = occupied_.next_clear(end, chunk.end());
  }
  return longest;
}

// What is occupied near the end of a candidate rules out all candidates before it, so each try moves on by about
// `size`.
bool OldSpace::seek_gap_before(uintptr_t end, uintptr_t& from, size_t size, size_t& effort) const {
  for (; from < end; effort++) {
    const uintptr_t candidate = occupied_.next_clear(from, end);
    from = end;
    if (candidate == end || candidate + size > gaps_end_) return false;
    from = occupied_.end_of_last_set({candidate, size});
    if (from == candidate) return true;
  }
  return false;
}

bool OldSpace::seek_gap(uintptr_t& from, size_t size, size_t& effort, size_t most_effort) {
  while (from < gaps_end_ && effort < most_effort) {
    const uintptr_t first = align_down(from, kChunkBytes);
    const AddressRange chunk{first, std::min(kChunkBytes, gaps_end_ - first)};
    uint32_t& longest = longest_gaps_[chunk_number(first)];
    if (longest == 0) longest = measure_longest_gap(chunk, effort);
    const bool sees_all = from == first;
    if (longest < std::min(size, kLargeSize)) {
      from = chunk.end();
    } else if (seek_gap_before(chunk.end(), from, size, effort)) {
      return true;
    } else if (sees_all && size <= kLargeSize) {
      longest = size - 1;  // It has been filled since.
    }
  }
  return false;
}

// Or else `end`.
uintptr_t OldSpace::first_closed_chunk(uintptr_t from, uintptr_t end) const {
  uintptr_t chunk = align_down(from, kChunkBytes);
  while (chunk < end && !is_closed_[chunk_number(chunk)]) chunk += kChunkBytes;
  return std::min(chunk, end);
}

AddressRange OldSpace::find_room(size_t size) {
  GapSearch search;
  return find_room(size, search);
}

AddressRange OldSpace::find_room(size_t size, GapSearch& search) {
  const size_t left_at_top = range().end() - top();
  if (gap_bytes_ == 0) return {top(), left_at_top};
  const size_t wanted = std::max(size, search.is_hurried() ? kSmallestGapInHurry : kSmallestGap);
  search.effort += kEffortOfRoom;
  const size_t most_effort = search.effort + (search.is_hurried() ? kEffortOfHurriedSearch : kEffortOfSearch);
  uintptr_t from_start = start();
  const bool is_large = wanted > kLargeSize;
  uintptr_t& from = is_large ? from_start : searched_to_[size_class_of(wanted)];
  while (seek_gap(from, wanted, search.effort, is_large ? SIZE_MAX : most_effort)) {
    const uintptr_t gap = from;
    uintptr_t end = first_closed_chunk(gap, std::min(gap + wanted + kLongestRoom, gaps_end_));
    if (end < gap + wanted) from = end + kChunkBytes;
    for (const AddressRange other : search.taken) {
      if (other.end() <= gap) continue;
      if (other.start < gap + wanted) from = std::max(from, other.end());
      end = std::min(end, other.start);
    }
    if (from == gap) return {gap, occupied_.next_set(gap + wanted, end) - gap};
  }
  // The objects that follow go back to the gaps, unless there are none for them or the search needs a rest.
  const bool keeps_to_top = from < gaps_end_ || size <= kSmallestGap || search.is_hurried();
  return {top(), std::min(keeps_to_top ? size + kLongestRoom : size, left_at_top)};
}

void OldSpace::occupy(AddressRange range) {
  if (range.start >= gaps_end_) {
    ASSERT(range.start == top());
    allocate(range.size);
    return;
  }
  occupied_.set(word_at(range.start), range.size);
  gap_bytes_.store(gap_bytes_ - range.size, std::memory_order_relaxed);
}

void OldSpace::keep_only(WordMap& marks, size_t marked_bytes) {
  occupied_.swap(marks);
  gaps_end_ = top();
  gap_bytes_ = used() - marked_bytes;
  lower_top();
  searched_to_.fill(start());
  std::fill_n(longest_gaps_.data(), align_up(used(), kChunkBytes) / kChunkBytes, 0);
}

void OldSpace::add_gap_at_top(size_t size) {
  occupied_.set(word_at(gaps_end_), top() - gaps_end_);
  const size_t first_chunk = chunk_number(gaps_end_);
  set_top(top() + size);
  gaps_end_ = top();
  gap_bytes_.store(gap_bytes_ + size, std::memory_order_relaxed);
  std::fill(longest_gaps_.data() + first_chunk, longest_gaps_.data() + align_up(used(), kChunkBytes) / kChunkBytes,
            kLargeSize);
}

size_t OldSpace::occupied_bytes_in(uintptr_t chunk) const {
  size_t words = 0;
  for (size_t block = 0; block < kChunkBytes; block += WordMap::kBlockBytes)
    words += occupied_.count_in_block(word_at(chunk + block));
  return words << kRefShift;
}

// The gaps of its neighbours may have grown too.
void OldSpace::open(uintptr_t chunk) {
  is_closed_[chunk_number(chunk)] = false;
  const uintptr_t first = std::max(chunk - kChunkBytes, start());
  const uintptr_t last = std::min(chunk + kChunkBytes, range().end() - kChunkBytes);
  std::fill(&longest_gaps_[chunk_number(first)], &longest_gaps_[chunk_number(last)] + 1, 0);
  for (uintptr_t& from : searched_to_) from = std::min(from, first);
}

void OldSpace::vacate(AddressRange range) {
  occupied_.unset(range);
  gap_bytes_.store(gap_bytes_ + range.size, std::memory_order_relaxed);
}

void OldSpace::lower_top() {
  if (gaps_end_ != top()) return;
  gaps_end_ = occupied_.end_of_last_set(used_range());
  gap_bytes_ -= top() - gaps_end_;
  set_top(gaps_end_);
  for (uintptr_t& from : searched_to_) from = std::min(from, gaps_end_);
}

void OldSpace::forget_gaps() {
  if (gaps_end_ != start()) occupied_.discard();
  gaps_end_ = start();
  gap_bytes_ = 0;
  searched_to_.fill(start());
}

void OldSpace::for_each_gap(uintptr_t from, size_t least_size, RangeVisitor visit) {
  for (size_t effort = 0; seek_gap(from, least_size, effort, SIZE_MAX);) {
    const uintptr_t gap = std::exchange(from, occupied_.next_set(from, gaps_end_));
    visit({gap, from - gap});
  }
}

void OldSpace::trim_with_gaps_to(size_t bytes) {
  trim_to(bytes);
  for_each_gap(start() + align_up(bytes, kPageSize), kLargeSize, [](AddressRange gap) {
    const uintptr_t first = align_up(gap.start, kPageSize);
    discard_pages({first, align_down(gap.end(), kPageSize) - first});
  });
}

}  // namespace minispot
