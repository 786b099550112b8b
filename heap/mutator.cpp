#include "heap/mutator.h"

#include "base/image_data.h"
#include "heap/reservation.h"

namespace minispot {
namespace {

constexpr size_t kHandleStackSlots = 8 * kMiB;

// Marsaglia's xorshift, which visits every value but zero.
uint32_t next_random(uint32_t state) {
  state ^= state << 13;
  state ^= state >> 17;
  return state ^ (state << 5);
}

}  // namespace

HandleStack::HandleStack()
    : base(static_cast<Ref*>(reserve_memory(kHandleStackSlots * sizeof(Ref)))),
      top(base),
      limit(base + kHandleStackSlots) {}

HandleStack::~HandleStack() { release_memory(base, kHandleStackSlots * sizeof(Ref)); }

void HandleStack::visit(RefVisitor visitor) const {
  for (Ref& slot : std::span(base, top)) visitor(slot);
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
