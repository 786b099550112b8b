#include "c2/loops/hand_unrolled.h"

#include <algorithm>
#include <bit>

namespace minispot::c2 {
namespace {

constexpr int64_t kMostCopies = 16;
// Bounds a search that may meet a node by several ways.
constexpr int kMostNodesCompared = 200;

// Whether `copy` does to the elements `distance` further on what `first` does.
class Comparison {
 public:
  Comparison(LoopValues& values, std::span<Node* const> first, std::span<Node* const> copy, int64_t distance)
      : values_(values), first_(first), copy_(copy), distance_(distance) {}

  bool holds() {
    return std::ranges::equal(first_, copy_,
                              [this](Node* original, Node* copied) { return is_same_access(original, copied); });
  }

 private:
  bool is_same_access(Node* original, Node* copied) {
    if (!original->is(Op::LoadElement, Op::StoreElement)) return false;
    if (!has_same_operation(original, copied) || original->in(0)->unwrapped() != copied->in(0)->unwrapped())
      return false;
    const std::optional<Affine> index = values_.affine(original->in(1));
    const std::optional<Affine> later = values_.affine(copied->in(1));
    return index && later && index->step == later->step && !index->step->is_constant(0) &&
           values_.graph.make(Op::Sub, {later->first, index->first})->is_constant(distance_) &&
           (original->is(Op::LoadElement) || is_same_value(original->inputs().back(), copied->inputs().back()));
  }

  static bool has_same_operation(const Node* a, const Node* b) {
    return a->op == b->op && a->kind() == b->kind() && a->payload == b->payload;
  }

  bool is_same_value(Node* a, Node* b) {
    if (a == nullptr || b == nullptr) return a == b;
    a = a->unwrapped();
    b = b->unwrapped();
    if (values_.is_invariant(a)) return a == b;
    if (const auto load = std::ranges::find(first_, a); load != first_.end()) return copy_[load - first_.begin()] == b;
    if (a->is_fixed() || !has_same_operation(a, b) || ++nodes_compared_ > kMostNodesCompared) return false;
    const auto is_same = [this](Node* x, Node* y) { return is_same_value(x, y); };
    return std::ranges::equal(a->inputs(), b->inputs(), is_same) ||
           (a->has(kCommutes) && is_same(a->in(0), b->in(1)) && is_same(a->in(1), b->in(0)));
  }

  LoopValues& values_;
  const std::span<Node* const> first_;
  const std::span<Node* const> copy_;
  const int64_t distance_;
  int nodes_compared_ = 0;
};

}  // namespace

int count_copies(LoopValues& values, std::span<Node* const> accesses) {
  if (accesses.empty() || accesses.front()->is(Op::StoreField)) return 1;
  const std::optional<Affine> index = values.affine(accesses.front()->in(1));
  const int64_t copies = index ? index->step->integer().value_or(1) : 1;
  if (copies < 2 || copies > kMostCopies || !std::has_single_bit<uint64_t>(copies) ||
      std::ssize(accesses) % copies != 0)
    return 1;
  const size_t size = accesses.size() / copies;
  for (int64_t copy = 1; copy < copies; copy++) {
    if (!Comparison(values, accesses.first(size), accesses.subspan(copy * size, size), copy).holds()) return 1;
  }
  return static_cast<int>(copies);
}

}  // namespace minispot::c2
