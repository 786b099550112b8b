// Which register a value would like, so that it needs no move on its way into a phi, a call or a two-address form.
#pragma once

#include "jit/regalloc/allocation.h"

namespace minispot::lir {

class Hints {
 public:
  explicit Hints(const Allocation& allocation);

  // kInMemory if any will do.
  Place preference_of(Value value) const;
  // The register of the phi that `phi` nearly always flows into, or kInMemory.
  Place destination_of(Value phi) const;
  // Makes `place` the register that `value` returns to after a spill, and that the values flowing into it aim for.
  void settle(Value value, Place place);
  void forget_settled();

 private:
  struct Hint {
    Value flows_into = nullptr;
    Place fixed = kInMemory;
    Place settled = kInMemory;
    float weight = -1;
  };

  void note_uses(const Instruction& user, const Step& step);
  void note_arguments(const Instruction& call);
  void propose(Value value, const Block& where, Value flows_into, Place fixed);

  std::span<Hint> hints_;
};

}  // namespace minispot::lir
