#include "runtime/code/code_keepers.h"

#include <vector>

#include "runtime/classes/class.h"
#include "runtime/classes/known_classes.h"
#include "runtime/classes/loader.h"
#include "runtime/memory/allocation.h"
#include "runtime/threads/java_thread.h"

namespace minispot {
namespace {

Object* new_keeper(JavaThread& thread, const CompiledMethod& code) {
  std::vector<const Ref*> slots;
  for (const Ref& constant : code.object_constants) slots.push_back(&constant);
  code.for_each_owner([&](const Loader& owner) {
    if (!owner.roots.is_permanent()) slots.push_back(&owner.roots.holder());
  });
  RefArray* keeper = new_array_of(thread, KnownClass::Object, slots.size());
  for (int32_t i = 0; i < keeper->length(); i++) keeper->store(i, decode(*slots[i]));
  return keeper;
}

}  // namespace

Object* keeper_of(JavaThread& thread, CompiledMethod& code) {
  if (const Ref keeper = living_keeper(code)) return decode(keeper);
  const Object* keeper = new_keeper(thread, code);
  const std::lock_guard lock(code_lock());
  if (code.keeper == nullptr) code.keeper = new_weak_handle(keeper);
  if (living_keeper(code) == 0) std::atomic_ref(*code.keeper).store(encode(keeper));
  return decode(living_keeper(code));
}

void forget_keeper(CompiledMethod& code) {
  if (Ref* slot = code.keeper.exchange(nullptr)) delete_global_handle(slot);
}

}  // namespace minispot
