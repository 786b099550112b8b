// The references that one class loader's metadata and code hold, in slots that never move.
#pragma once

#include <cstdint>

#include "base/address_space.h"
#include "heap/mutator.h"
#include "heap/object.h"

namespace minispot {

// Plain data, ready when constructed; it stays at one address from its first `add` until `release`.
// A group is permanent unless it is given a holder. Then it lives as long as a marking reaches the holder or an
// instance of one of its classes, or the runtime reports it as in use.
class RootGroup {
 public:
  // False if the addresses of the slots are taken or the system refuses.
  [[nodiscard]] static bool reserve_slots();
  // Whether the groups can still have about this many more slots. The memory for them stays committed.
  static bool has_room_for(size_t slots);

  // Thread-safe, and never collects. `object` may be null, and the slot may be overwritten later with no barrier.
  // Throws as `new` does if there is no room.
  Ref* add(const Object* object);
  // Empties a slot of this group and lets `add` use it again.
  void remove(Ref* slot);
  void set_holder(const Object* holder);
  // Frees the slots. At a safepoint, or before anything else knew the group.
  void release();

  // The rest is for the collector and for unloading.
  bool is_permanent() const { return holder_ == nullptr; }
  const Ref& holder() const { return *holder_; }
  // After a marking, the slots of a group that was not reached are null.
  bool is_reached() const { return is_permanent() || reached_; }
  // A marking may go on while the program runs, so it keeps its own note until it ends. The program may set it too.
  bool is_marked() const { return __atomic_load_n(&marked_, __ATOMIC_RELAXED); }
  void set_marked(bool marked) { __atomic_store_n(&marked_, marked, __ATOMIC_RELAXED); }
  void end_marking() { reached_ = marked_; }
  void visit(RefVisitor visitor) const;
  static void for_each(FunctionRef<void(RootGroup&)> action);
  // Of kRootSlotRange, from its start.
  static size_t used_bytes();

 private:
  struct Block;
  Block* block_with_room();
  Ref* add_locked(const Object* object);

  Block* blocks_ = nullptr;
  RootGroup* next_ = nullptr;
  RootGroup* previous_ = nullptr;
  Ref* holder_ = nullptr;
  bool reached_ = true;
  bool marked_ = false;
};

}  // namespace minispot
