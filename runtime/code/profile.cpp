#include "runtime/code/profile.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "classfile/bytecodes.h"
#include "runtime/classes/class.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/metadata_limit.h"
#include "runtime/classes/unloading.h"

namespace minispot {
namespace {

std::mutex trap_lock;

MetadataArena& arena_of(const MethodBody& body) { return body.edition->owner->arena; }

bool checks_a_type(Bytecode op) {
  return op == Bytecode::checkcast || op == Bytecode:: instanceof || op == Bytecode::aastore;
}

size_t site_size(const BytecodeCursor& at) {
  const Bytecode op = at.op();
  if (is_conditional_branch(op)) return sizeof(BranchProfile);
  if (is_switch(op)) return sizeof(uint32_t) * (1 + at.switch_table().case_count());
  if (is_invoke(op)) return sizeof(CallProfile);
  if (checks_a_type(op)) return sizeof(TypeProfile);
  return 0;
}

MethodProfile* make_profile(const MethodBody& body) {
  MetadataArena& arena = arena_of(body);
  const ByteSpan code = body.code.bytecode();
  size_t total = 0;
  for (BytecodeCursor at(code); !at.done(); at.advance()) total += site_size(at);

  // The sites follow the counters, so that a small method writes few cache lines.
  auto* profile = new (arena.allocate(sizeof(MethodProfile) + total)) MethodProfile();
  profile->site_addresses = arena.make_array<uint32_t>(code.size()).data();
  profile->exceptions_seen = arena.make_array<bool>(code.size()).data();
  profile->site_bytes = total;
  uint32_t next = low_address(profile + 1);
  for (BytecodeCursor at(code); !at.done(); at.advance()) {
    const size_t size = site_size(at);
    if (size != 0) profile->site_addresses[at.bci()] = next;
    next += size;
  }
  return profile;
}

// The loser of a race leaves its copy unused in the arena.
template <typename T, typename Make>
T& made_once(T*& cell, Make make) {
  std::atomic_ref<T*> shared(cell);
  T* present = shared.load(std::memory_order_acquire);
  if (present != nullptr) return *present;
  T* made = make();
  return shared.compare_exchange_strong(present, made) ? *made : *present;
}

TrapRecord* newest_trap(const MethodProfile& profile) {
  return std::atomic_ref(const_cast<TrapRecord*&>(profile.traps)).load(std::memory_order_acquire);
}

TrapRecord* find_trap(const MethodProfile& profile, int bci, TrapReason reason) {
  for (TrapRecord* trap = newest_trap(profile); trap != nullptr; trap = trap->next) {
    if (trap->bci == bci && trap->reason == reason) return trap;
  }
  return nullptr;
}

void forget_dead_classes(TypeProfile& types) {
  for (int row = TypeProfile::kRows - 1; row >= 0; row--) {
    if (types.class_at(row) == nullptr || !is_dead(*types.class_at(row))) continue;
    types.others += std::max(types.rows[row].count, 0);
    std::shift_left(types.rows + row, std::end(types.rows), 1);
    types.rows[TypeProfile::kRows - 1] = {};
  }
}

void forget_dead_classes(CallProfile& call) {
  forget_dead_classes(call.receivers);
  for (SeenType& argument : call.arguments) {
    const Class* klass = argument.only_class();
    if (klass != nullptr && is_dead(*klass))
      argument.bits = (argument.bits & SeenType::kFlags) | SeenType::kManyClasses;
  }
}

}  // namespace

uint32_t MethodProfile::trap_count(int bci, TrapReason reason) const {
  const TrapRecord* trap = find_trap(*this, bci, reason);
  return trap == nullptr ? 0 : trap->count;
}

const TrapRecord* MethodProfile::first_trap() const { return newest_trap(*this); }

MethodCounters& counters_of(MethodBody& body) {
  return made_once(body.counters, [&] { return arena_of(body).make<MethodCounters>(); });
}

MethodProfile& profile_of(MethodBody& body) {
  return made_once(body.profile, [&] { return make_profile(body); });
}

bool can_have_profile(const MethodBody& body) { return body.profile != nullptr || has_spare_metadata(); }

void record_trap(MethodBody& body, int bci, TrapReason reason) {
  if (reason == TrapReason::None || !can_have_profile(body)) return;
  MethodProfile& profile = profile_of(body);
  std::lock_guard guard(trap_lock);
  TrapRecord* trap = find_trap(profile, bci, reason);
  if (trap == nullptr) {
    trap = arena_of(body).make<TrapRecord>(TrapRecord{profile.traps, 0, static_cast<uint16_t>(bci), reason});
    std::atomic_ref(profile.traps).store(trap, std::memory_order_release);
  }
  if (trap->count != UINT32_MAX) trap->count++;
}

void record_exception(MethodBody& body, int bci) {
  if (can_have_profile(body)) profile_of(body).exceptions_seen[bci] = true;
}

void forget_dead_classes_in_profile(const MethodBody& body) {
  if (body.profile == nullptr) return;
  for (BytecodeCursor at(body.code.bytecode()); !at.done(); at.advance()) {
    if (is_invoke(at.op())) forget_dead_classes(*body.profile->call_at(at.bci()));
    if (checks_a_type(at.op())) forget_dead_classes(*body.profile->types_at(at.bci()));
  }
}

}  // namespace minispot
