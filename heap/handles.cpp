#include "heap/handles.h"

#include <mutex>
#include <vector>

#include "heap/reservation.h"

namespace minispot {
namespace {

// A free slot holds null, so visitors need not tell it from one in use.
class HandlePool {
 public:
  Ref* add(const Object* object) {
    const std::lock_guard lock(mutex_);
    Ref* slot = take_slot();
    *slot = encode(object);
    return slot;
  }

  void remove(Ref* slot) {
    const std::lock_guard lock(mutex_);
    *slot = 0;
    free_.push_back(slot);
  }

  bool contains(const Ref* slot) const { return slot >= slots_.data() && slot < slots_.data() + kCapacity; }

  void visit(RefVisitor visitor) {
    for (Ref& slot : std::span(slots_.data(), used_)) visitor(slot);
  }

 private:
  static constexpr size_t kCapacity = 64 * kMiB;

  Ref* take_slot() {
    if (free_.empty()) {
      if (used_ == kCapacity) fatal("more than {} global references", kCapacity);
      return &slots_[used_++];
    }
    Ref* slot = free_.back();
    free_.pop_back();
    return slot;
  }

  std::mutex mutex_;
  Reservation<Ref> slots_{kCapacity};
  size_t used_ = 0;
  std::vector<Ref*> free_;
};

// Never destroyed: daemon threads run on while the process exits.
HandlePool& strong_pool() {
  static auto* pool = new HandlePool;
  return *pool;
}

HandlePool& weak_pool() {
  static auto* pool = new HandlePool;
  return *pool;
}

}  // namespace

Ref* new_global_handle(const Object* object) { return strong_pool().add(object); }
Ref* new_weak_handle(const Object* object) { return weak_pool().add(object); }

void delete_global_handle(Ref* slot) {
  ASSERT(is_global_handle(slot) || is_weak_handle(slot));
  (is_weak_handle(slot) ? weak_pool() : strong_pool()).remove(slot);
}

bool is_global_handle(const Ref* slot) { return strong_pool().contains(slot); }
bool is_weak_handle(const Ref* slot) { return weak_pool().contains(slot); }

void visit_global_handles(RefVisitor visitor) { strong_pool().visit(visitor); }
void visit_weak_handles(RefVisitor visitor) { weak_pool().visit(visitor); }

}  // namespace minispot
