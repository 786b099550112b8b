// Turns one method's bytecode into LIR, in one pass. An inlined call runs a second parser in the middle of the first.
//
// The parser runs the method on a frame of SSA values. Blocks come in reverse postorder, so all forward edges into a
// block are known when it starts, and it gets phis only where they differ. A loop header gets one for each local that
// its loop writes.
//
// What is rare is left to the interpreter, by deoptimizing: locks that do not pair up, and the first exception that a
// handler catches at each place, after which the method is compiled again with a landing pad there.
//
// The class's sections name the file that holds each part.
#pragma once

#include "base/function_ref.h"
#include "c1/compilation.h"
#include "classfile/bytecodes.h"
#include "classfile/flow.h"
#include "jit/view/liveness.h"
#include "runtime/classes/class.h"
#include "runtime/code/profile.h"

namespace minispot::c1 {

struct OsrEntry;

// A long or a double is followed by a null, and an unset local is null too.
struct Frame {
  std::span<Value> slots;            // the locals, then the operand stack
  int top = 0;                       // the first free slot
  std::span<lir::Monitor> monitors;  // never changed in place
};

// A place where paths meet.
struct Join {
  struct Arrival {
    Frame frame;
    Versions versions;
  };

  Join(Arena& arena, Block* start) : block(start), arrivals(arena) {}

  Block* block;
  ArenaVector<const Arrival*> arrivals;  // one for each predecessor so far
  const Frame* started_with = nullptr;   // once it is parsed; a loop header's phis are here
  const uint32_t* counter = nullptr;     // of its only edge, to be counted at its start
};

// The way from a branch to one of its targets.
struct Edge {
  const FlowBlock* target;
  Block* block;  // to branch to: the target's own, or one for the edge's work
  const uint32_t* counter;
};

// A call's operands. For a call through a linker they are those of the method that it leads to.
struct Call {
  Method* callee;
  std::span<Value> arguments;
  BasicType result;
};

class Parser {
 public:
  // For the method that is being compiled.
  explicit Parser(Compilation& compilation);

  void parse_method();
  void parse_from(const OsrEntry& entry);

 private:
  struct LandingPad {
    Block* block;
    Frame frame;
  };
  struct Return {
    Block* from;
    Value result;
    Versions versions;
  };
  // Where a field is, once its instruction is linked.
  struct LinkedField {
    lir::Address address;
    Value is_volatile;
  };

  Parser(Compilation& compilation, MethodBody& body, Parser* caller, int entry_bci);

  // parser.cpp
  void enter_method(std::span<const Value> arguments);
  Value& local(int index) { return frame_.slots[index]; }
  void set_local(int index, Value value);
  void push(Value value);
  Value pop(BasicType type);
  Value pop_int() { return pop(BasicType::Int); }
  Value pop_reference() { return pop(BasicType::Reference); }
  void clear_stack() { frame_.top = body_.code.max_locals; }
  Frame copy_of(const Frame& frame) const;
  void restore(const Frame& frame);

  // parse_blocks.cpp
  void parse_blocks();
  void parse_block(const FlowBlock& block);
  void parse_instructions();
  void begin_instruction();
  double frequency_of(const FlowBlock& block) const;
  bool is_entered_late(const FlowBlock& block) const;
  bool has_one_edge(const FlowBlock& block) const;
  Edge open_edge(const FlowBlock& target, const uint32_t* counter);
  void close_edge(const Edge& edge);
  void go_to(const FlowBlock& target, const uint32_t* counter = nullptr);
  void jump_to(const FlowBlock& target);
  void cross_edge(const FlowBlock& target, const uint32_t* counter);
  void start(Block* block);
  Block* new_block() { return lir_.new_block(lir_.current()->frequency); }
  void rarely(Value test, FunctionRef<void()> emit);
  Value unless_null(Value object, Value if_null, FunctionRef<Value()> emit);
  void count(const void* counter, int32_t step = 1) { lir_.increment(lir::Address::absolute(counter), step); }
  // For an inlined method, whose count never calls the runtime.
  void count_down(const Countdown& countdown) { count(&countdown.remaining, -1); }

  // parse_joins.cpp
  Join& join_of(const FlowBlock& block);
  void arrive(Join& join);
  void arrive_late(Join& join);
  void start_join(Join& join, const FlowBlock& block);
  void merge(const Join& join, const BitSet& live);
  Value merge_values(const Join& join, FunctionRef<Value(const Frame&)> value_in);
  void open_for_late_edges(Join& join, const FlowBlock& block);
  bool locks_agree(const FlowBlock& target) const;

  // parse_branches.cpp
  void parse_conditional(Bytecode op);
  Value compare_references(Condition condition, Value left, Value right);
  void branch(Value test, Value non_null_if_true = nullptr, Value non_null_if_false = nullptr);
  std::pair<Edge, Edge> open_branch_edges();
  bool branch_on_instance_of(Value object, Class& klass);
  void parse_switch();
  void jump_through_table(Value key, std::span<const Edge> edges);
  void search_cases(Value key, std::span<const Edge> edges, int first, int end);
  void parse_return(Bytecode op);
  Value merge_returns();

  // parse_bytecodes.cpp
  void parse_instruction();
  void parse_family(Bytecode op);
  void parse_arithmetic(Bytecode op);
  void parse_conversion(Bytecode op);
  void parse_shuffle(Bytecode op);
  void parse_ldc();
  Value value_of(const Constant& constant);

  // parse_locks.cpp
  void lock(Value object, int next_bci);
  void unlock_newest();
  void parse_monitorenter();
  void parse_monitorexit();
  bool holds_locks() const;
  int method_lock_count() const { return method_.is_synchronized() ? 1 : 0; }
  bool holds_block_locks() const { return std::ssize(frame_.monitors) > method_lock_count(); }
  bool may_leak_locks() const;

  // parse_linking.cpp
  Value linked_word(PoolUse use);
  Value link_if_zero(Value word);
  Value replace_rarely(Value usual, Value test, FunctionRef<Value()> replace);
  Value class_operand(Class* klass) { return klass != nullptr ? fold_.metadata(klass) : linked_word(PoolUse::Class); }
  Class* peek_tested_class(int index) const;
  bool may_rely_on(Class& operand, Class* initialized);
  bool may_rely_on_member(Class& holder, bool is_static);
  Value mirror_of(const Class& klass);
  void ensure_initialized(Class& klass);
  void note_initialized(const Class& klass);

  // parse_fields.cpp
  BasicType member_type() const;
  void parse_get(PoolUse use);
  Value load_root(const lir::Address& pointer);
  Value load_in_order(BasicType type, const lir::Address& address);
  void parse_put(PoolUse use);
  Field* known_field(PoolUse use);
  Value base_of(Field& field, Value object);
  LinkedField link_field(PoolUse use, Value object);

  // parse_arrays.cpp
  Value checked_length(Value array);
  lir::Address checked_element(Value array, Value index, BasicType element);
  Value stable_element(Value array, Value index);
  void parse_array_load(BasicType element);
  void parse_array_store(BasicType element);
  Value narrow_for_byte_array(Value array, Value value);
  void check_array_store(Value array, Value value);

  // parse_objects.cpp
  void parse_new();
  void parse_new_array();
  void parse_new_multi_array();
  void profile_type(Value object);
  Value is_subtype(Value object, Value klass);
  void parse_checkcast();
  void parse_instanceof();

  // parse_calls.cpp
  void parse_invoke();
  const CallLink* known_link();
  std::span<Value> pop_arguments(std::string_view descriptor, bool has_appendix);
  bool has_appendix() const;
  void profile_call(std::span<const Value> arguments, bool depends_on_receiver, const Method* callee);
  Value load_link();
  void call_unlinked(std::span<Value> arguments, BasicType result, bool appends);
  void call_linked(const CallLink& link, const Call& call);
  void check_receiver_type(Value receiver, const Class& required);
  Value find_in_itable(Value klass, const Selector& known);
  Method* devirtualize(const CallLink& link, Value receiver);
  Method* assume_target(const CallLink& link, Value receiver);
  void call_bound(const Call& call);
  std::optional<Call> look_through_linker(const Call& call);
  Value call_directly(const Call& call);
  void call_selected(Value callee, const Call& call);
  void finish_call(const Call& call, Value result);

  // inlining.cpp
  std::string_view why_not_inline(const MethodBody& body) const;
  std::string_view why_too_costly(const MethodBody& body) const;
  bool try_inline(const Call& call);
  void report_inlining(const Method& callee, bool inlined, std::string_view reason) const;

  // intrinsics.cpp
  bool try_intrinsic(const Call& call);
  Value arithmetic_intrinsic(const Call& call);
  Value query_intrinsic(const Call& call);
  bool effect_intrinsic(const Call& call);
  bool skip_object_constructor(const Call& call);
  void access_unsafely(const Call& call);

  // states.cpp
  const lir::State* make_state(int bci, int top, Resume resume, const BitSet& live);
  const lir::State* state_at(int bci) { return make_state(bci, frame_.top, Resume::Reexecute, liveness_.live_at(bci)); }
  const lir::State* state_before();
  const lir::State* state_in_call();
  const lir::State* state_for_throw();
  const lir::State* position_only();
  void leave_to_interpreter(const lir::State* state) { lir_.leave(lir::Exit::trap(TrapReason::None), state); }
  void leave_to_interpreter_if(Value test);

  // parse_exceptions.cpp
  bool is_covered() const;
  bool expects_exception() const;
  bool needs_landing_pad() const { return root_.expects_exception_; }
  Block* landing_pad();
  Join& exception_join();
  Value call_runtime(RuntimeFunction function, Type result, lir::Values arguments);
  void fail_if(Value test, const lir::Exit& fault);
  void check_null(Value object);
  void parse_throw();
  void send_to_handlers(Value exception);
  void dispatch_exceptions();
  void search_handlers(const BitSet& live);

  Compilation& compilation_;
  Arena& arena_ = compilation_.arena;
  lir::Builder& lir_ = compilation_.lir;
  Folder& fold_ = compilation_.fold;
  ValueTable& table_ = compilation_.table;
  ReferenceFacts& facts_ = compilation_.facts;

  MethodBody& body_;
  Method& method_ = *body_.method;
  Parser* const caller_;
  Parser& root_ = caller_ != nullptr ? caller_->root_ : *this;
  const int inline_depth_ = caller_ != nullptr ? caller_->inline_depth_ + 1 : 0;
  const double entry_frequency_ = lir_.current()->frequency;
  const MethodFlow flow_;
  const MethodFlow* loops_ = &flow_;  // decides the frequencies
  const LocalLiveness liveness_ = liveness_of(arena_, body_, flow_);
  MethodProfile* const profile_;  // null below level 3
  HeatCounters* const heat_;      // null at level 1

  std::span<Join*> joins_;  // by block id
  int waiting_joins_ = 0;   // reached, and not yet parsed
  const FlowBlock* block_ = nullptr;
  const FlowBlock* next_in_same_block_ = nullptr;
  Frame frame_;
  BytecodeCursor at_;

  // Of the instruction in hand. It pushes last, so until then its operands are still in their slots.
  int top_before_ = 0;
  bool expects_exception_ = false;
  const lir::State* state_before_ = nullptr;
  const lir::State* state_in_call_ = nullptr;
  const lir::State* position_ = nullptr;
  const lir::SourcePosition* source_position_ = nullptr;  // only for the disassembly

  // Of the root's block in hand; only the root compiles its handlers.
  ArenaVector<LandingPad> landing_pads_{arena_};
  Join* exception_join_ = nullptr;
  int throwing_bci_ = 0;  // these two: of the first site that leads to the join
  size_t locks_at_throw_ = 0;

  ArenaVector<Return> returns_{arena_};  // of an inlined method
  Block* after_returns_ = nullptr;
};

}  // namespace minispot::c1
