#include "heap/verification.h"

#include <vector>

#include "heap/root_group.h"

namespace minispot {
namespace {

class Verifier {
 public:
  explicit Verifier(Generations& generations) : generations_(generations), seen_(generations.range()) {}

  std::string run(RootSet& roots) {
    const auto check_root = [this](Ref& slot) { check_slot(nullptr, slot); };
    roots.visit_strong(check_root);
    roots.visit_weak(check_root);
    RootGroup::for_each([&](RootGroup& group) { group.visit(check_root); });
    while (!work_.empty() && fault_.empty()) {
      const Object* object = work_.back();
      work_.pop_back();
      for_each_reference(object, *object->shape(), [&](Ref& slot) { check_slot(object, slot); });
    }
    return fault_;
  }

 private:
  void check_slot(const Object* owner, const Ref& slot) {
    if (slot == 0 || !fault_.empty()) return;
    if (const char* problem = problem_with(owner, slot)) {
      const std::string place = owner == nullptr ? fmt::format("the root at {:#x}", address_of(&slot))
                                                 : fmt::format("offset {} of the object at {:#x} (class {:#x})",
                                                               address_of(&slot) - address_of(owner), address_of(owner),
                                                               address_of(owner->shape()));
      fault_ = fmt::format("{} refers to {:#x}, {}", place, address_of(slot), problem);
    } else if (!seen_.has(slot)) {
      seen_.set(slot, kObjectAlignment);
      work_.push_back(decode(slot));
    }
  }

  const char* problem_with(const Object* owner, const Ref& slot) {
    const Object* object = decode(slot);
    const Space* space = space_of(object);
    if (space == nullptr) return "which is not in use";
    const uintptr_t address = address_of(object);
    if (space == &generations_.old && !generations_.old.occupied_words().has(slot))
      return "which a marking or an evacuation has missed";
    const uintptr_t shape = address_of(object->shape());
    const bool has_class = kMetadataRange.contains(shape) && shape % alignof(ClassShape) == 0;
    if (!has_class) return "which has no class";
    if (object->size() < Object::kHeaderSize || address + object->size() > space->top()) {
      return "which has an impossible size";
    }
    const bool is_old_to_young = generations_.old.range().contains(owner) && space != &generations_.old;
    if (is_old_to_young && *card_of(address_of(&slot)) != kDirtyCard) return "which is young, from a clean card";
    return nullptr;
  }

  const Space* space_of(const Object* object) {
    for (const Space* space : generations_.spaces_in_use()) {
      if (space->used_range().contains(object)) return space;
    }
    return nullptr;
  }

  Generations& generations_;
  WordMap seen_;
  std::vector<const Object*> work_;
  std::string fault_;
};

}  // namespace

std::string find_heap_fault(Generations& generations, RootSet& roots) { return Verifier(generations).run(roots); }

}  // namespace minispot
