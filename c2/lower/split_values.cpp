#include "c2/lower/split_values.h"

#include <algorithm>
#include <ranges>

namespace minispot::c2 {
namespace {

// Together, the copies may run this often for each run of the original.
constexpr double kWorthSplitting = 0.6;
// Elsewhere the gain does not pay for a second schedule.
constexpr double kWarmFrequency = 0.5;
constexpr size_t kMostUses = 256;
constexpr size_t kMostMovedValues = 4096;

struct Use {
  Node* user;
  size_t input;
  Block* block;
};

// The uses that one copy serves.
struct Share {
  std::span<const Use> uses;
  Block* block;  // their common dominator
};

// `uses` are in the order of a walk of the dominator tree. Returns how often the shares that it adds will run.
double divide(std::span<const Use> uses, std::vector<Share>& shares) {
  Block* top = common_dominator(uses.front().block, uses.back().block);
  if (uses.front().block != top) {
    const size_t earlier = shares.size();
    double frequency = 0;
    for (std::span<const Use> rest = uses; !rest.empty();) {
      const Block* child = rest.front().block;
      while (child->dominator != top) child = child->dominator;
      const auto end = std::ranges::find_if(rest, [&](const Use& use) { return !child->dominates(use.block); });
      frequency += divide({rest.begin(), end}, shares);
      rest = {end, rest.end()};
    }
    if (frequency < top->frequency * kWorthSplitting) return frequency;
    shares.resize(earlier);
  }
  shares.push_back({uses, top});
  return top->frequency;
}

class Splitter {
 public:
  Splitter(Graph& graph, const Schedule& schedule) : graph_(graph), schedule_(schedule) {}

  // Users come first, so that a whole expression follows its root.
  bool run() {
    for (const Block* block : graph_.blocks() | std::views::reverse) {
      if (block->dominated.empty() || block->frequency < kWarmFrequency) continue;
      for (Node* node : schedule_.nodes_of(block) | std::views::reverse) {
        if (!node->is_fixed() && node->uses().size() <= kMostUses && moved_.size() < kMostMovedValues)
          split(node, block);
      }
    }
    return !moved_.empty();
  }

 private:
  // Empty if `home` itself needs it.
  std::vector<Use> uses_below(const Block* home, const Node* value) const {
    std::vector<Use> uses;
    for (Node* user : value->uses()) {
      const auto moved = moved_.find(user);
      Block* block = moved != moved_.end() ? moved->second : schedule_.block_of(user);
      for (size_t i = 0; block != nullptr && i < user->input_count(); i++) {
        if (user->in(i) != value) continue;
        uses.push_back({user, i, user->is(Op::Phi) ? block->predecessors[i] : block});
        if (uses.back().block == home) return {};
      }
    }
    std::ranges::stable_sort(uses, {}, [](const Use& use) { return use.block->tree_begin; });
    return uses;
  }

  void split(Node* value, const Block* home) {
    const std::vector<Use> uses = uses_below(home, value);
    std::vector<Share> shares;
    if (uses.empty() || divide(uses, shares) >= home->frequency * kWorthSplitting) return;
    const PositionScope position(graph_, value);
    moved_[value] = shares.front().block;
    for (const Share& share : shares | std::views::drop(1)) {
      Node* copy = graph_.duplicate(value);
      moved_[copy] = share.block;
      for (const Use& use : share.uses) graph_.set_input(use.user, use.input, copy);
    }
  }

  Graph& graph_;
  const Schedule& schedule_;
  std::unordered_map<const Node*, Block*> moved_;  // where the next schedule will put them
};

}  // namespace

bool split_values(Graph& graph, const Schedule& schedule) { return Splitter(graph, schedule).run(); }

}  // namespace minispot::c2
