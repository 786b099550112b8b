#include "heap/copy_rooms.h"

#include <cstring>
#include <mutex>

namespace minispot {
namespace {

constexpr size_t kSharedRoomSize = 32 * kKiB;

}  // namespace

CopyRooms::CopyRooms(Generations& generations, size_t survivor_capacity, size_t threads, RangeVisitor note_filled,
                     size_t most_search_effort)
    : old_(generations.old),
      note_filled_(note_filled),
      is_shared_(threads > 1),
      survivor_top_(generations.empty_survivor_space().start()),
      survivor_end_(survivor_top_ + survivor_capacity),
      search_{most_search_effort} {
  if (!is_shared_) return;
  search_.taken.reserve(threads);
  old_.add_gap_at_top(0);
}

// Zeroes tell a walk of the space that there is no object.
void CopyRooms::close_survivor_room(const Room& room) {
  if (room.end == survivor_top_) {
    survivor_top_ = room.top;
  } else if (room.left() != 0) {
    std::memset(reinterpret_cast<void*>(room.top), 0, room.left());
  }
}

bool CopyRooms::next_survivor_room(Room& room, size_t size) {
  const auto left = [this] { return survivor_end_ - survivor_top_; };
  if (size > left()) return false;
  const std::lock_guard lock(lock_);
  if (size > left()) return false;
  close_survivor_room(room);
  const uintptr_t start = survivor_top_;
  survivor_top_ += is_shared_ ? std::min(size + kSharedRoomSize, left()) : left();
  room = {start, start, survivor_top_};
  return true;
}

void CopyRooms::close_old_room(const Room& room) {
  if (const AddressRange filled{room.start, room.top - room.start}; filled.size != 0) {
    old_.occupy(filled);
    note_filled_(filled);
  }
  std::erase_if(search_.taken, [&](AddressRange open) { return open.start == room.start; });
}

// Rooms are closed in any order, which only gaps allow.
void CopyRooms::next_old_room(Room& room, size_t size) {
  const std::lock_guard lock(lock_);
  close_old_room(room);
  AddressRange found = old_.find_room(size, search_);
  if (is_shared_ && found.start == old_.top()) {
    found.size = std::min(found.size, size + kSharedRoomSize);
    old_.add_gap_at_top(found.size);
  }
  if (is_shared_) search_.taken.push_back(found);
  room = {found.start, found.start, found.end()};
}

void CopyRooms::close(Room& survivor_room, Room& old_room) {
  const std::lock_guard lock(lock_);
  close_survivor_room(std::exchange(survivor_room, {}));
  close_old_room(std::exchange(old_room, {}));
}

}  // namespace minispot
