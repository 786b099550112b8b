// Makes the string that a StringBuilder would, at its final length and with no builder.
//
//     new StringBuilder().append(name).append(':').append(n).toString()   =>   one array, filled once
//
// The parser leaves the builder's calls as calls for as long as only loads and checks stand between them. If it comes
// to `toString` so, they go. Nothing has had an effect since `new`, so a check that fails starts again from there.
// Otherwise the pass "inline" takes them like any others.
#include <algorithm>

#include "base/flags.h"
#include "c2/intrinsics/intrinsics.h"
#include "c2/ir/features.h"
#include "heap/element_copy.h"
#include "runtime/classes/intrinsics.h"
#include "runtime/classes/known_classes.h"
#include "runtime/classes/loading.h"
#include "runtime/debugging/breakpoints.h"
#include "x64/kernels/concatenation.h"

namespace minispot::c2 {
namespace {

constexpr size_t kMaxChainNodes = 200;
constexpr int kMaxDecimalLength = 20;
constexpr int64_t kMaxLength = kLongestUnstoppableBytes / sizeof(char16_t);

bool adds_part(const Method& method) {
  using enum Intrinsic;
  constexpr Intrinsic kSteps[] = {BuilderInit,       BuilderInitString, BuilderAppendString,
                                  BuilderAppendChar, BuilderAppendInt,  BuilderAppendLong};
  return std::ranges::count(kSteps, method.intrinsic) != 0 && !is_tampered_with(method.body());
}

bool is_step_of(const Node* node, const Node* allocation) {
  return node->is(Op::Call) && adds_part(*node->call_site().method) && node->in(0) == allocation &&
         node->uses().empty();
}

// The fixed nodes from the builder's allocation to the end of `block`. Empty unless all the others may be done again.
std::vector<Node*> chain_of(const Node* allocation, const Block* block) {
  std::vector<Node*> chain;
  for (Node* node = block->last; chain.size() < kMaxChainNodes; node = node->previous) {
    while (node == nullptr) {
      if (block->predecessors.size() != 1 || !block->predecessors[0]->last->is(Op::Goto)) return {};
      block = block->predecessors[0];
      node = block->last;
    }
    chain.push_back(node);
    if (node == allocation) return {chain.rbegin(), chain.rend()};
    const bool only_looks = !node->has_side_effect() && !node->has(kSafepoint);
    if (!only_looks && !is_step_of(node, allocation)) return {};
  }
  return {};
}

// Whether anything but its own steps has used the builder, or may still do so. A `toString` that the pass "inline"
// rebuilds counts as such a use, so no call goes from under that pass.
bool is_observed(const Node* allocation, const Node* state_after) {
  for (const Node* state = state_after; state != nullptr; state = FrameState(state).caller()) {
    if (std::ranges::count(state->inputs(), allocation) != 0) return true;
  }
  const auto is_own = [&](const Node* user) { return user->has(kDebugInfo) || is_step_of(user, allocation); };
  return !std::ranges::all_of(allocation->uses(), is_own);
}

class Concatenation {
 public:
  Concatenation(Builder& builder, Node* restart)
      : builder_(builder),
        graph_(builder.graph),
        restart_(restart),
        coder_(graph_.int_constant(0)),
        length_(graph_.long_constant(0)) {}

  void add(BasicType type, Node* value) {
    Part part = {type, value, graph_.convert(length_, Kind::Int), graph_.int_constant(0), graph_.int_constant(1)};
    if (type == BasicType::Reference) {
      Node* string = non_null(value);
      part.value = non_null(builder_.load_field(string, field("value")));
      part.coder = graph_.make(Op::And, builder_.load_field(string, field("coder")), 1);
      part.length = graph_.make(Op::Shr, {builder_.length_of(part.value), part.coder});
    } else if (type == BasicType::Char) {
      part.coder = graph_.make(Op::Min, graph_.make(Op::UShr, value, CHAR_BIT), 1);
    } else {
      part.value = graph_.convert(value, Kind::Long);
      part.length = builder_.add(Op::CallLeaf, Type::of(IntRange::between(bits_of(Kind::Int), 1, kMaxDecimalLength)),
                                 {part.value}, CFunction(kernels::decimal_length, Location::none()));
      builder_.checkpoint(restart_);
    }
    coder_ = graph_.make(Op::Or, {coder_, part.coder});
    length_ = graph_.make(Op::Add, {length_, graph_.convert(part.length, Kind::Long)});
    parts_.push_back(part);
  }

  Node* finish() {
    Node* is_usual = require(graph_.make(Op::Below, graph_.make(Op::Sub, length_, 1), kMaxLength), true);
    Node* letters = graph_.pi(graph_.convert(length_, Kind::Int), is_usual,
                              Type::of(IntRange::between(bits_of(Kind::Int), 1, kMaxLength)));
    Node* byte_array = graph_.pointer_constant(primitive_array_class(BasicType::Byte));
    Node* bytes = builder_.new_array(byte_array, graph_.make(Op::Shl, {letters, coder_}), restart_);
    for (const Part& part : parts_) put(part, bytes);
    Node* string = builder_.new_instance(*known_class(KnownClass::String), restart_);
    builder_.store_field(string, field("value"), bytes);
    builder_.store_field(string, field("coder"), coder_);
    builder_.add(Op::Freeze, {}, {string});
    return string;
  }

 private:
  struct Part {
    BasicType type;
    Node* value;  // a string's bytes, a char, or a Long
    Node* start;
    Node* coder;
    Node* length;
  };

  static Field& field(std::string_view name) { return *known_class(KnownClass::String)->find_field(name); }

  Node* require(Node* condition, bool outcome) {
    return builder_.guard(condition, outcome, TrapReason::Intrinsic, restart_);
  }
  Node* non_null(Node* object) { return graph_.pi(object, require(graph_.is_null(object), false), Type::non_null()); }

  void put(const Part& part, Node* bytes) {
    const Location written = Location::elements(BasicType::Byte);
    Node* elements = graph_.long_constant(Array::kElementsOffset);
    if (part.type == BasicType::Reference) {
      builder_.add(Op::CallLeaf, {},
                   {bytes, elements, coder_, part.start, part.value, elements, part.coder, part.length},
                   CFunction(kernels::put_text, written));
    } else if (part.type == BasicType::Char) {
      // In Latin-1 the second store repeats the first.
      const auto store = [&](Node* index, Node* value) {
        builder_.add(Op::StoreRaw, {},
                     {bytes, graph_.make(Op::Add, {graph_.convert(index, Kind::Long), elements}), value},
                     MemoryAccess{written, BasicType::Byte});
      };
      Node* first = graph_.make(Op::Shl, {part.start, coder_});
      store(first, part.value);
      store(graph_.make(Op::Add, {first, coder_}),
            graph_.make(Op::UShr, {part.value, graph_.make(Op::Mul, coder_, CHAR_BIT)}));
    } else {
      builder_.add(Op::CallLeaf, {},
                   {bytes, elements, coder_, graph_.make(Op::Add, {part.start, part.length}), part.value},
                   CFunction(kernels::put_decimal, written));
    }
  }

  Builder& builder_;
  Graph& graph_;
  Node* restart_;
  Node* coder_;
  Node* length_;  // a Long, so that it cannot wrap round
  std::vector<Part> parts_;
};

// Empty if the builder has to be made.
std::vector<Node*> chain_for(Builder& builder, const Node* allocation) {
  if (!flags.CompactStrings || !is_on(Feature::Intrinsics)) return {};
  // A trial's stand-in for a new object has no state to start again from.
  if (!allocation->is(Op::New) || allocation->state() == nullptr || !builder.is_reachable()) return {};
  return may_bet(allocation->state(), TrapReason::Intrinsic) ? chain_of(allocation, builder.block())
                                                             : std::vector<Node*>();
}

}  // namespace

bool may_become_concatenation(Builder& builder, const Method& method, Inputs arguments) {
  return adds_part(method) && !chain_for(builder, arguments[0]).empty();
}

Built build_concatenation(const IntrinsicCall& call) {
  if (call.method.intrinsic != Intrinsic::BuilderToString || !call.site.is_being_parsed()) return std::nullopt;
  Graph& graph = call.graph;
  Node* allocation = call[0];
  const std::vector<Node*> chain = chain_for(call.builder, allocation);
  if (chain.empty() || is_observed(allocation, call.site.call_state())) return std::nullopt;

  Node* restart = allocation->state();
  Concatenation concatenation(call.builder, restart);
  for (Node* node : chain) {
    if (node->is(Op::Guard)) {
      graph.set_input(node, 1, restart);
      node->payload = Expectation{TrapReason::Intrinsic, node->expected()};
    } else if (node->is(Op::Checkpoint)) {
      graph.set_input(node, 0, restart);
    } else if (node->is(Op::Call)) {
      const Method& step = *node->call_site().method;
      graph.heap().depend_on(step.body());
      if (step.signature.count > 1) concatenation.add(step.signature.arguments()[1], node->in(1));
      graph.remove(node);
    }
  }
  graph.replace(allocation, graph.zero(Kind::Ref));  // only states that nothing uses still name it
  return concatenation.finish();
}

}  // namespace minispot::c2
