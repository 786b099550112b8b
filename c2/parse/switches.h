// Turns a multiway branch into tests and jump tables, so that the likely keys get through quickly.
//
// The keys are cut into stretches with one target each. A dominant stretch is tested first, a few scattered keys
// are looked up in a mask, dense ones become a table, and any others are split where half of their weight lies on each
// side. Each part is then built the same way.
#pragma once

#include "c2/parse/builder.h"

namespace minispot::c2 {

struct SwitchCase {
  int32_t key;
  Block* target;
  double weight;
};

// `cases` are sorted by key. The targets have no phis. One that no key can reach is left without a predecessor.
void build_switch(Builder& builder, Node* key, std::span<const SwitchCase> cases, Block* otherwise,
                  double otherwise_weight);

}  // namespace minispot::c2
