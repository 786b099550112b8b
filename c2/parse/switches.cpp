#include "c2/parse/switches.h"

#include <algorithm>
#include <numeric>

namespace minispot::c2 {
namespace {

// A stretch of keys with one target. Together the stretches cover all ints.
struct Stretch {
  int64_t low;
  int64_t high;
  Block* target;
  double weight;
};
using Stretches = std::span<const Stretch>;

constexpr double kDominantShare = 0.6;
constexpr size_t kMinBitTestStretches = 5;
constexpr int kLastBit = 63;
constexpr size_t kMinTableStretches = 6;
constexpr int64_t kMaxEntriesPerStretch = 8;

double weight_of(Stretches stretches) {
  return std::accumulate(stretches.begin(), stretches.end(), 0.0,
                         [](double sum, const Stretch& s) { return sum + s.weight; });
}

double share_of(const Block* target, Stretches stretches) {
  double weight = 0;
  for (const Stretch& stretch : stretches) weight += stretch.target == target ? stretch.weight : 0;
  return weight / weight_of(stretches);
}

void append(std::vector<Stretch>& stretches, const Stretch& next) {
  if (next.low > next.high) return;
  if (stretches.empty() || stretches.back().target != next.target) return stretches.push_back(next);
  stretches.back().high = next.high;
  stretches.back().weight += next.weight;
}

class SwitchBuilder {
 public:
  SwitchBuilder(Graph& graph, Node* key) : graph_(graph), key_(key) {}

  void build(Block* from, Stretches stretches) {
    if (stretches.size() == 1) return graph_.end_with_goto(from, stretches[0].target);
    const auto heaviest = std::ranges::max_element(stretches, {}, &Stretch::weight);
    const size_t index = heaviest - stretches.begin();
    if (heaviest->weight > kDominantShare * weight_of(stretches)) return test_first(from, stretches, index);
    if (stretches.size() == 3 && stretches[0].target == stretches[2].target) return test_first(from, stretches, 1);
    if (suits_bit_test(stretches)) return test_bit(from, stretches);
    if (is_dense(stretches)) return build_table(from, stretches);
    split(from, stretches);
  }

 private:
  void branch(Block* from, Node* condition, Stretches if_true, Stretches if_false, double probability_true) {
    const Fork fork = {graph_.add_block(), graph_.add_block()};
    graph_.end_with_if(from, condition, fork.if_true, fork.if_false, probability_true);
    build(fork.if_true, if_true);
    build(fork.if_false, if_false);
  }

  void test_first(Block* from, Stretches stretches, size_t index) {
    if (index == 0 || index + 1 == stretches.size()) return split_at(from, stretches, std::max<size_t>(index, 1));
    const Stretch& chosen = stretches[index];
    // Its keys never reach the other side, so a neighbour can take them over.
    std::vector<Stretch> others;
    for (const Stretch& stretch : stretches) {
      append(others, &stretch == &chosen ? Stretch{chosen.low, chosen.high, others.back().target, 0} : stretch);
    }
    branch(from, is_within(chosen), {&chosen, 1}, others, chosen.weight / weight_of(stretches));
  }

  Node* is_within(const Stretch& stretch) {
    if (stretch.low == stretch.high) return graph_.make(Op::Equal, key_, stretch.low);
    Node* offset = graph_.make(Op::Sub, key_, stretch.low);
    return graph_.make(Op::Below, offset, stretch.high - stretch.low + 1);
  }

  // Several keys close together, which either all have one target or are all rare.
  static bool suits_bit_test(Stretches stretches) {
    const Block* others = stretches.front().target;
    if (stretches.size() < kMinBitTestStretches || stretches.back().target != others) return false;
    if (stretches.back().low - stretches[1].low > kLastBit) return false;
    const auto is_like_first = [&](const Stretch& it) {
      return it.target == others || it.target == stretches[1].target;
    };
    return std::ranges::all_of(stretches, is_like_first) || share_of(others, stretches) > kDominantShare;
  }

  // A key outside the mask tests its last bit, which is never set. That takes no second branch.
  void test_bit(Block* from, Stretches stretches) {
    const Stretch& others = stretches.front();
    const int64_t low = stretches[1].low;
    int64_t mask = 0;
    std::vector<Stretch> members;
    for (const Stretch& stretch : stretches) {
      if (stretch.target == others.target) continue;
      for (int64_t key = stretch.low; key <= stretch.high; key++) mask |= int64_t{1} << (key - low);
      append(members,
             {members.empty() ? INT32_MIN : members.back().high + 1, stretch.high, stretch.target, stretch.weight});
    }
    members.back().high = INT32_MAX;
    Node* offset = graph_.make(Op::Sub, key_, low);
    Node* place =
        graph_.make(Op::Select, {graph_.make(Op::Below, offset, kLastBit), offset, graph_.int_constant(kLastBit)});
    Node* bit = graph_.make(Op::And, graph_.make(Op::UShr, {graph_.long_constant(mask), place}), 1);
    branch(from, graph_.make(Op::Equal, bit, 0), {&others, 1}, members, share_of(others.target, stretches));
  }

  void split(Block* from, Stretches stretches) {
    const double half = weight_of(stretches) / 2;
    size_t middle = 1;
    for (double below = stretches[0].weight; middle + 1 < stretches.size(); middle++) {
      below += stretches[middle].weight;
      if (below - stretches[middle].weight / 2 >= half) break;
    }
    split_at(from, stretches, middle);
  }

  void split_at(Block* from, Stretches stretches, size_t middle) {
    Node* is_below = graph_.make(Op::Less, key_, stretches[middle].low);
    const Stretches lower = stretches.first(middle);
    branch(from, is_below, lower, stretches.subspan(middle), weight_of(lower) / weight_of(stretches));
  }

  // A table covers all but the first and the last stretch, if those are wide. It has one target for keys outside it.
  static bool is_wide(const Stretch& stretch) { return stretch.high - stretch.low >= kMaxEntriesPerStretch; }

  static Stretches table_part(Stretches stretches) {
    if (is_wide(stretches.front())) stretches = stretches.subspan(1);
    return is_wide(stretches.back()) ? stretches.first(stretches.size() - 1) : stretches;
  }

  static bool is_dense(Stretches stretches) {
    if (stretches.size() < kMinTableStretches) return false;
    const Stretch& first = stretches.front();
    const Stretch& last = stretches.back();
    if (is_wide(first) && is_wide(last) && first.target != last.target) return false;
    const Stretches table = table_part(stretches);
    return table.back().high - table.front().low < static_cast<int64_t>(table.size()) * kMaxEntriesPerStretch;
  }

  void build_table(Block* from, Stretches stretches) {
    std::vector<Block*> targets = {(is_wide(stretches.front()) ? stretches.front() : stretches.back()).target};
    std::vector<double> weights = {0};
    const auto index_of = [&](Block* target) {
      const size_t index = std::find(targets.begin(), targets.end(), target) - targets.begin();
      if (index == targets.size()) targets.push_back(target);
      weights.resize(targets.size());
      return static_cast<uint32_t>(index);
    };
    for (const Stretch& stretch : stretches) {
      const uint32_t index = index_of(stretch.target);
      weights[index] += stretch.weight;
    }
    const Stretches covered = table_part(stretches);
    const int64_t low = covered.front().low;
    const std::span<uint32_t> entries = graph_.arena().make_array<uint32_t>(covered.back().high - low + 1);
    for (const Stretch& stretch : covered) {
      std::fill_n(&entries[stretch.low - low], stretch.high - stretch.low + 1, index_of(stretch.target));
    }
    const auto* table = graph_.arena().make<JumpTable>(JumpTable{static_cast<int32_t>(low), entries});
    graph_.append(from, graph_.create(Op::Switch, {}, {key_}, table));
    const double total = weight_of(stretches);
    for (size_t i = 0; i < targets.size(); i++) graph_.add_edge(from, targets[i], weights[i] / total);
  }

  Graph& graph_;
  Node* key_;
};

}  // namespace

void build_switch(Builder& builder, Node* key, std::span<const SwitchCase> cases, Block* otherwise,
                  double otherwise_weight) {
  std::vector<Stretch> stretches;
  int64_t next = INT32_MIN;
  for (const SwitchCase& one : cases) {
    append(stretches, {next, int64_t{one.key} - 1, otherwise, 0});
    append(stretches, {one.key, one.key, one.target, one.weight});
    next = int64_t{one.key} + 1;
  }
  append(stretches, {next, INT32_MAX, otherwise, 0});
  const auto gap_count = std::ranges::count(stretches, otherwise, &Stretch::target);
  for (Stretch& stretch : stretches) {
    if (stretch.target == otherwise) stretch.weight += otherwise_weight / static_cast<double>(gap_count);
  }
  SwitchBuilder(builder.graph, key).build(builder.take_block(), stretches);
}

}  // namespace minispot::c2
