// The escape state of each allocation that is still in the graph, for the method as a whole.
//
//     a = new A(); b = new B(); c = new C();      a: NoEscape    b: ArgEscape    c: GlobalEscape
//     onlyReads(b); cache = c;
//
// Each reference gets the set of allocations that it may name, and each allocation the set that its fields may name.
// The sets grow until they are stable. An allocation escapes if a reference to it is stored outside the known
// allocations, leaves the method, or meets anything that is not modelled; so does all that it holds.
// A virtual call is judged by all the methods that it can reach among the loaded classes. If another is loaded, the
// frame is deoptimized before it can make that call again.
// The three states are those of Choi et al., "Escape Analysis for Java", OOPSLA 1999.
#pragma once

#include "c2/escape/callee_effects.h"
#include "c2/escape/escape_events.h"
#include "c2/ir/graph.h"

namespace minispot::c2 {

class EscapeStates {
 public:
  // Bit i stands for sites()[i].
  using Sites = uint64_t;
  static constexpr size_t kMaxSites = 63;
  static constexpr Sites kOtherObject = Sites{1} << kMaxSites;

  struct Site {
    Node* allocation;
    EscapeState state = EscapeState::NoEscape;
    const Node* cause = nullptr;  // the use that gave it that state
    Sites contents = kOtherObject;
  };

  explicit EscapeStates(Graph& graph);

  // The most frequent allocations. The others are not analyzed.
  std::span<const Site> sites() const { return sites_; }
  std::span<Node* const> ignored_allocations() const { return ignored_; }
  Sites named_by(const Node* value) const;
  // With all that they hold, at any depth.
  Sites closure_of(Sites sites) const;

 private:
  struct VirtualTargets {
    Assumption assumption;
    std::vector<Class*> receivers;  // one for each target
    Sites passed = 0;
  };

  void find_sites();
  void visit(Node* node);
  void visit_fixed(Node* node);
  void visit_store(const Node* store, const Node* holder, Sites stored);
  void visit_call(const Node* call);
  void pass(const Node* call, int position, size_t site);
  ArgumentEffects effects_of(const Node* call, int position, size_t site);
  VirtualTargets& targets_of(const Node* call);
  void assume_targets();
  Sites contents_of(Sites sites) const;
  void add(Sites& to, Sites more);
  void escape(Sites sites, EscapeState state, const Node* cause);

  Graph& graph_;
  CalleeEffects callees_;
  std::vector<Site> sites_;
  std::vector<Node*> ignored_;
  std::vector<Sites> named_;  // by node id
  std::map<std::pair<const Class*, const Method*>, VirtualTargets> virtual_targets_;
  bool has_grown_ = true;
};

inline bool includes(EscapeStates::Sites sites, size_t site) { return (sites >> site & 1) != 0; }

}  // namespace minispot::c2
