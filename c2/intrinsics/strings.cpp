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

// Searches the text `call[0]` with one vector for each letter, if the pattern has few places to start at. The vectors
// end where the text does, so in a short one they begin in the array's header.
class ShortSearch {
 public:
  // `last` is the index of the pattern's last letter.
  ShortSearch(const IntrinsicCall& call, Node* start, Node* end, Node* last)
      : call_(call),
        builder_(call.builder),
        graph_(call.graph),
        text_(call.non_null(call[0])),
        start_(start),
        end_(end),
        results_(builder_, call.site.call_state()),
        undecided_(builder_) {
    call.require(graph_.make(Op::Below, {builder_.length_of(text_), end}), false);
    call.require(graph_.make(Op::Below, {end, start}), false);
    Node* places = graph_.make(Op::Sub, {graph_.make(Op::Sub, {end, start}), last});
    spare_lanes_ = graph_.make(Op::Sub, {graph_.int_constant(kLanes), places});
    const Fork by_size = builder_.branch(graph_.make(Op::Below, spare_lanes_, kLanes), kShareDecidedInLine);
    undecided_.arrive_from(by_size.if_false);
    builder_.continue_in(by_size.if_true);
    builder_.checkpoint(call.site.state_before());
  }

  // A bit for each lane, set where the text has that letter of the pattern.
  Node* matches(Node* letter, Node* letters_after) {
    using enum BasicType;
    LaneOperations lanes(graph_, kLanes);
    Node* stop = graph_.make(Op::Sub, {graph_.convert(end_, Kind::Long), graph_.convert(letters_after, Kind::Long)});
    Node* letters =
        builder_.add(Op::LoadVector, lanes.type(), {text_, graph_.make(Op::Add, stop, Array::kElementsOffset - kLanes)},
                     MemoryAccess{.location = Location::elements(Byte), .type = Byte, .lanes = kLanes});
    Node* is_equal = lanes.apply(Op::Equal, Byte, {letters, lanes.broadcast(letter, Byte)});
    return graph_.make_typed(Op::LaneSigns, Type::of(Int), {is_equal}, Byte);
  }

  // `is_sure`: whether a candidate is a match. The kernel decides the rest.
  Node* finish(Node* candidate_lanes, Node* is_sure) {
    Node* candidates = graph_.make(Op::UShr, {candidate_lanes, spare_lanes_});
    const Fork by_candidates = builder_.branch(builder_.is_zero(candidates), 0.5);
    results_.arrive_from(by_candidates.if_true, graph_.int_constant(-1));
    builder_.continue_in(by_candidates.if_false);
    const Fork by_pattern = builder_.branch(is_sure, 0.5);
    results_.arrive_from(by_pattern.if_true,
                         graph_.make(Op::Add, {start_, graph_.make(Op::TrailingZeros, {candidates})}));
    undecided_.arrive_from(by_pattern.if_false);
    undecided_.finish();
    if (builder_.is_reachable()) results_.arrive(call_kernel(call_));
    return results_.finish();
  }

 private:
  static constexpr int kLanes = 16;
  static_assert(Array::kElementsOffset >= kLanes);

  const IntrinsicCall& call_;
  Builder& builder_;
  Graph& graph_;
  Node* text_;
  Node* start_;
  Node* end_;
  Node* spare_lanes_;
  Join results_;
  Join undecided_;
};

}  // namespace

// The library asks of each letter whether it changes, which in ordinary text is hard to predict. This bets against the
// three letters whose capitals are not in Latin-1.
Built build_case_change(const IntrinsicCall& call) {
  const Intrinsic id = call.method.intrinsic;
  const bool raises = id == Intrinsic::Latin1ToUpperCase || id == Intrinsic::Latin1ToUpperCaseEx;
  if ((!raises && id != Intrinsic::Latin1ToLowerCase) || !call.may_guard()) return std::nullopt;
  Graph& graph = call.graph;
  Builder& builder = call.builder;
  constexpr int kCaseBit = 'a' ^ 'A';
  const auto changed_within = [&](Node* letter, int first_capital, int last_capital) {
    Node* offset = graph.make(Op::Sub, letter, first_capital + (raises ? kCaseBit : 0));
    Node* changes = graph.make(Op::Below, offset, last_capital - first_capital + 1);
    return graph.make(Op::Select, {changes, graph.make(Op::Xor, letter, kCaseBit), letter});
  };
  Node* is_latin1 = call.require(graph.make(Op::Below, call[1], UINT8_MAX + 1));
  Node* letter = graph.pi(call[1], is_latin1, Type::of(IntRange::between(bits_of(Kind::Int), 0, UINT8_MAX)));
  Join results(builder, call.site.call_state());
  const Fork by_ascii = builder.branch(graph.make(Op::Less, letter, INT8_MAX + 1), 1 - Builder::kRarely);
  results.arrive_from(by_ascii.if_true, changed_within(letter, 'A', 'Z'));
  builder.continue_in(by_ascii.if_false);
  for (const char16_t odd : {u'µ', u'ß', u'ÿ'}) {
    if (raises && builder.is_reachable()) call.require(graph.negated(graph.make(Op::Equal, letter, odd)));
  }
  Node* is_sign = graph.make(Op::Equal, letter, raises ? u'÷' : u'×');
  if (builder.is_reachable())
    results.arrive(graph.make(Op::Select, {is_sign, letter, changed_within(letter, u'À', u'Þ')}));
  return results.finish();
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

// One vector has the places where the pattern's first letter matches, and another those of its last.
Node* latin1_index_of(const IntrinsicCall& call) {
  Builder& builder = call.builder;
  Graph& graph = call.graph;
  Node* pattern = call.non_null(call[2]);
  Node* last = graph.make(Op::Add, call[3], -1);
  Node* has_letters = call.require(graph.make(Op::Below, {last, builder.length_of(pattern)}));
  ShortSearch search(call, call[4], call[1], last);
  const auto letter_at = [&](Node* index) {
    return builder.load_element(pattern, index, has_letters, BasicType::Byte);
  };
  Node* firsts = search.matches(letter_at(graph.int_constant(0)), last);
  return search.finish(graph.make(Op::And, {firsts, search.matches(letter_at(last), graph.int_constant(0))}),
                       is_at_most(graph, last, 1));
}

Node* latin1_index_of_char(const IntrinsicCall& call) {
  Node* none = call.graph.int_constant(0);
  ShortSearch search(call, call[2], call[3], none);
  return search.finish(search.matches(call[1], none), call.graph.int_constant(1));
}

}  // namespace minispot::c2
