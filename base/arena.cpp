#include "base/arena.h"

#include <algorithm>

namespace minispot {

Arena::~Arena() {
  while (last_ != nullptr) operator delete(std::exchange(last_, last_->previous));
}

void Arena::add_chunk(size_t at_least) {
  // Chunks grow with the arena, but stay below the size for which malloc maps fresh pages every time.
  const size_t size = std::max(at_least, std::clamp(reserved_, 8 * kKiB, 96 * kKiB));
  last_ = new (operator new(sizeof(Chunk) + size)) Chunk{last_};
  top_ = reinterpret_cast<std::byte*>(last_ + 1);
  end_ = top_ + size;
  reserved_ += size;
}

}  // namespace minispot
