// Where a collection's threads put their copies. Each fills one room in the survivor space and one in the old
// space by moving a pointer, and comes here for the next.
#pragma once

#include "heap/generations.h"
#include "heap/spin_lock.h"

namespace minispot {

struct Room {
  size_t left() const { return end - top; }

  uintptr_t start = 0;
  uintptr_t top = 0;
  uintptr_t end = 0;
};

class alignas(64) CopyRooms {
 public:
  // Several threads leave the ends of some rooms unused, which add up to less than they copy. One leaves none.
  // `note_filled` is given what was used of each room in the old space.
  CopyRooms(Generations& generations, size_t survivor_capacity, size_t threads, RangeVisitor note_filled,
            size_t most_search_effort = SIZE_MAX);

  // These are thread-safe, and close the room that they replace. If the survivor space is full, its room stays.
  bool next_survivor_room(Room& room, size_t size);
  void next_old_room(Room& room, size_t size);
  void close(Room& survivor_room, Room& old_room);

  uintptr_t survivor_top() const { return survivor_top_; }
  size_t search_effort() const { return std::min(search_.effort, search_.most_effort); }

 private:
  void close_survivor_room(const Room& room);
  void close_old_room(const Room& room);

  SpinLock lock_;
  OldSpace& old_;
  const RangeVisitor note_filled_;
  const bool is_shared_;
  std::atomic<uintptr_t> survivor_top_;
  const uintptr_t survivor_end_;
  GapSearch search_;
};

}  // namespace minispot
