#include "heap/mutator.h"

#include <algorithm>

#include "base/image_data.h"

namespace minispot {
namespace {

constexpr size_t kSlotsInFirstChunk = 256;

// Marsaglia's xorshift, which visits every value but zero.
uint32_t next_random(uint32_t state) {
  state ^= state << 13;
  state ^= state >> 17;
  return state ^ (state << 5);
}

}  // namespace

Ref* HandleStack::add_chunk() {
  const size_t count = kSlotsInFirstChunk << chunks_.size();
  chunks_.reserve(chunks_.size() + 1);
  Ref* slots = new Ref[count + 1]();
  slots[count] = kEndOfChunk;
  chunks_.emplace_back(slots, count);
  return slots;
}

void HandleStack::keep_chunks(size_t count) {
  for (; chunks_.size() > count; chunks_.pop_back()) delete[] chunks_.back().data();
}

// A chunk's mark counts as its own, since `top` may rest there.
size_t HandleStack::chunk_of(const Ref* slot) const {
  const auto holds = [slot](std::span<Ref> chunk) {
    return slot >= chunk.data() && slot <= chunk.data() + chunk.size();
  };
  return std::ranges::find_if(chunks_, holds) - chunks_.begin();
}

void HandleStack::enter_next_chunk() {
  const size_t next = chunk_of(top) + 1;
  top = next < chunks_.size() ? chunks_[next].data() : add_chunk();
}

void HandleStack::visit(RefVisitor visitor) {
  const size_t last = chunk_of(top);
  for (size_t chunk = 0; chunk <= last; chunk++) {
    for (Ref& slot : chunk == last ? std::span(chunks_[last].data(), top) : chunks_[chunk]) visitor(slot);
  }
  keep_chunks(last + 2);
}

uint32_t Mutator::next_hash_seed() {
  constexpr uint32_t kGoldenRatio = 0x9e3779b9;
  IN_IMAGE static std::atomic<uint32_t> threads_seeded = 0;
  return (++threads_seeded * kGoldenRatio) | 1;
}

int32_t Mutator::identity_hash(Object* object) {
  uint32_t status = object->status().load(std::memory_order_relaxed);
  while ((status >> Status::kHashShift) == 0) {
    hash_seed = next_random(hash_seed);
    // The owner of a lock rewrites the lowest byte without an atomic instruction, so no bit may be added there.
    const uint32_t free_bits = (status & Status::kLocked) != 0 ? ~uint32_t{UINT8_MAX} : ~uint32_t{0};
    const uint32_t hashed = status | ((hash_seed << Status::kHashShift) & free_bits);
    if (object->status().compare_exchange_weak(status, hashed)) status = hashed;
  }
  return static_cast<int32_t>(status >> Status::kHashShift);
}

}  // namespace minispot
