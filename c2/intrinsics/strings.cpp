// Comparisons, searches and changes of case in Latin-1 strings. Most of the first two are decided by the lengths or a
// few letters, and then a call of the kernel costs more than its work.
#include "c2/intrinsics/intrinsics.h"
#include "c2/vectors/lane_operations.h"
#include "runtime/classes/intrinsics.h"
#include "runtime/code/calling_convention.h"

namespace minispot::c2 {
namespace {

constexpr double kShareOfOneLength = 0.7;
constexpr double kShareDecidedInLine = 0.8;

// The word that ends after so many elements. Before the first come the array's length, and padding that is zero.
Node* word_before(const IntrinsicCall& call, Node* array, Node* end) {
  Graph& graph = call.graph;
  Node* offset =
      graph.make(Op::Add, {graph.convert(end, Kind::Long), graph.long_constant(Array::kElementsOffset - kWordSize)});
  return call.builder.add(Op::LoadRaw, Type::of(Kind::Long), {array, offset},
                          MemoryAccess{Location::elements(BasicType::Byte), BasicType::Long});
}

Node* is_at_most(Graph& graph, Node* length, int32_t most) {
  return graph.make(Op::Less, {length, graph.int_constant(most + 1)});
}

}  // namespace

// The library asks of each letter whether it changes, which in ordinary text is hard to predict. This bets on ASCII.
Built build_case_change(const IntrinsicCall& call) {
  constexpr int kLetters = 26;
  const Intrinsic id = call.method.intrinsic;
  const bool raises = id == Intrinsic::Latin1ToUpperCase || id == Intrinsic::Latin1ToUpperCaseEx;
  if ((!raises && id != Intrinsic::Latin1ToLowerCase) || !call.may_guard()) return std::nullopt;
  Graph& graph = call.graph;
  Node* is_ascii = call.require(graph.make(Op::Below, call[1], INT8_MAX + 1));
  Node* letter = graph.pi(call[1], is_ascii, Type::of(IntRange::between(bits_of(Kind::Int), 0, INT8_MAX)));
  Node* changes = graph.make(Op::Below, graph.make(Op::Sub, letter, raises ? 'a' : 'A'), kLetters);
  return graph.make(Op::Select, {changes, graph.make(Op::Xor, letter, 'a' ^ 'A'), letter});
}

Node* latin1_equals(const IntrinsicCall& call) {
  Builder& builder = call.builder;
  Graph& graph = call.graph;
  Node* a = call.non_null(call[0]);
  Node* b = call.non_null(call[1]);
  const auto difference_before = [&](Node* end) {
    Node* first = word_before(call, a, end);
    return graph.make(Op::Xor, {first, word_before(call, b, end)});
  };
  Node* length = builder.length_of(b);  // More often a constant.
  Join results(builder, call.site.call_state());
  const Fork by_length = builder.branch(graph.make(Op::Equal, {builder.length_of(a), length}), kShareOfOneLength);
  results.arrive_from(by_length.if_false, graph.int_constant(0));
  builder.continue_in(by_length.if_true);
  const Fork by_size = builder.branch(is_at_most(graph, length, 2 * kWordSize), kShareDecidedInLine);
  builder.continue_in(by_size.if_true);
  Node* head = difference_before(graph.make(Op::Min, {length, graph.int_constant(kWordSize)}));
  results.arrive(builder.is_zero(graph.make(Op::Or, {head, difference_before(length)})));
  builder.continue_in(by_size.if_false);
  if (builder.is_reachable()) results.arrive(call_kernel(call));
  return results.finish();
}

Node* latin1_compare(const IntrinsicCall& call) {
  Builder& builder = call.builder;
  Graph& graph = call.graph;
  const auto with = [&](Op op, Node* x, int32_t y) { return graph.make(op, {x, graph.int_constant(y)}); };
  Node* a = call.non_null(call[0]);
  Node* b = call.non_null(call[1]);
  Node* common = graph.make(Op::Min, {builder.length_of(a), builder.length_of(b)});
  Node* bits = with(Op::Mul, with(Op::Min, common, kWordSize), 8);
  Join results(builder, call.site.call_state());
  Node* by_length = graph.make(Op::Sub, {builder.length_of(a), builder.length_of(b)});
  // An array that is not empty is padded to a whole word, which can be read before its length is known.
  const Fork by_emptiness = builder.branch(builder.is_zero(common), Builder::kRarely);
  results.arrive_from(by_emptiness.if_true, by_length);
  builder.continue_in(by_emptiness.if_false);
  Node* a_head = word_before(call, a, graph.int_constant(kWordSize));
  Node* b_head = word_before(call, b, graph.int_constant(kWordSize));
  Node* first_unlike = graph.make(Op::TrailingZeros, {graph.make(Op::Xor, {a_head, b_head})});
  const auto letter_in = [&](Node* head) {
    return with(Op::And, graph.convert(graph.make(Op::UShr, {head, with(Op::And, first_unlike, -8)}), Kind::Int), 0xff);
  };
  const Fork by_head = builder.branch(graph.make(Op::Less, {first_unlike, bits}), kShareDecidedInLine);
  results.arrive_from(by_head.if_true, graph.make(Op::Sub, {letter_in(a_head), letter_in(b_head)}));
  builder.continue_in(by_head.if_false);
  const Fork by_size = builder.branch(is_at_most(graph, common, kWordSize), 0.5);
  results.arrive_from(by_size.if_true, by_length);
  builder.continue_in(by_size.if_false);
  if (builder.is_reachable()) results.arrive(call_kernel(call));
  return results.finish();
}

// One vector has the places where the pattern's first letter matches, and another those of its last. They end where the
// text does, so in a short one they begin in the array's header.
Node* latin1_index_of(const IntrinsicCall& call) {
  using enum BasicType;
  constexpr int kLanes = 16;
  static_assert(Array::kElementsOffset >= kLanes);
  Builder& builder = call.builder;
  Graph& graph = call.graph;
  Node* text = call.non_null(call[0]);
  Node* end = call[1];
  Node* pattern = call.non_null(call[2]);
  Node* last = graph.make(Op::Add, call[3], -1);
  Node* start = call[4];
  call.require(graph.make(Op::Below, {builder.length_of(text), end}), false);
  call.require(graph.make(Op::Below, {end, start}), false);
  Node* has_letters = call.require(graph.make(Op::Below, {last, builder.length_of(pattern)}));
  Node* places = graph.make(Op::Sub, {graph.make(Op::Sub, {end, start}), last});
  Node* spare_lanes = graph.make(Op::Sub, {graph.int_constant(kLanes), places});
  Join results(builder, call.site.call_state());
  Join undecided(builder);
  const Fork by_size = builder.branch(graph.make(Op::Below, spare_lanes, kLanes), kShareDecidedInLine);
  undecided.arrive_from(by_size.if_false);
  builder.continue_in(by_size.if_true);
  builder.checkpoint(call.site.state_before());
  LaneOperations lanes(graph, kLanes);
  const auto matches = [&](Node* index, Node* letters_after) {
    Node* stop = graph.make(Op::Sub, {graph.convert(end, Kind::Long), graph.convert(letters_after, Kind::Long)});
    Node* wanted = lanes.broadcast(builder.load_element(pattern, index, has_letters, Byte), Byte);
    Node* letters =
        builder.add(Op::LoadVector, lanes.type(), {text, graph.make(Op::Add, stop, Array::kElementsOffset - kLanes)},
                    MemoryAccess{.location = Location::elements(Byte), .type = Byte, .lanes = kLanes});
    return lanes.apply(Op::Equal, Byte, {letters, wanted});
  };
  Node* firsts = matches(graph.int_constant(0), last);
  Node* both = lanes.apply(Op::And, Byte, {firsts, matches(last, graph.int_constant(0))});
  Node* candidates = graph.make(Op::UShr, {graph.make_typed(Op::LaneSigns, Type::of(Int), {both}, Byte), spare_lanes});
  const Fork by_candidates = builder.branch(builder.is_zero(candidates), 0.5);
  results.arrive_from(by_candidates.if_true, graph.int_constant(-1));
  builder.continue_in(by_candidates.if_false);
  const Fork by_pattern = builder.branch(is_at_most(graph, last, 1), 0.5);
  results.arrive_from(by_pattern.if_true, graph.make(Op::Add, {start, graph.make(Op::TrailingZeros, {candidates})}));
  undecided.arrive_from(by_pattern.if_false);
  undecided.finish();
  if (builder.is_reachable()) results.arrive(call_kernel(call));
  return results.finish();
}

}  // namespace minispot::c2
