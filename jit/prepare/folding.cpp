// Instruction selection: folds an instruction into its user wherever x86-64 does both at once.
//
//     NullCheck a; v = Load [a+8]; t = Compare i, v; Guard t     =>     cmp i, [a+8]; jae exit
//
// A folded instruction leaves its block and stays its user's input, so it runs later than it stood. That is safe for a
// load when nothing is written in between. A load that is also a null check must besides keep its order with other
// exits, and stay ahead of the loads that rely on it.
//
// Needs: exact use counts, which it keeps exact.
#include "base/address_space.h"
#include "base/flags.h"
#include "jit/lir/operands.h"
#include "jit/prepare/prepare.h"
#include "x64/cpu_features.h"

namespace minispot::lir {
namespace {

constexpr int kMostLoadsToPass = 4;

bool is_memory_access(const Instruction& instruction) { return instruction.is(Op::Load) || instruction.is(Op::Store); }

bool faults_if_null(const Instruction& access, Value object) {
  const Instruction& address = *access.input(0);
  Value base = base_of(address);
  if (base == nullptr || index_of(address) != nullptr || !kNullRange.contains(address.immediate)) return false;
  return base == object || (base->is(Op::Decode) && base->input(0) == object);
}

bool is_same_address(const Instruction& one, const Instruction& other) {
  return base_of(one) == base_of(other) && index_of(one) == index_of(other) && one.immediate == other.immediate &&
         scale_of(one) == scale_of(other);
}

bool has_memory_form(Op op) { return op == Op::Add || op == Op::Sub || op == Op::And || op == Op::Or || op == Op::Xor; }

bool is_whole_load(const Instruction& load) {
  if (!is_vector(load.type)) return !is_subword(load.element);
  // Without AVX a vector operand in memory must be aligned.
  return cpu_features().avx && load.detail == bytes_in(load.type);
}

class InstructionFolder {
 public:
  explicit InstructionFolder(Graph& graph)
      : graph_(graph), loaded_at_(graph.arena.make_array<Moment>(graph.value_count)) {}

  void run() {
    for (Block* block : graph_.blocks) {
      now_.writes++;  // nothing folds across blocks
      for (Instruction* instruction = block->first; instruction != nullptr; instruction = instruction->next) {
        if (instruction->is(Op::NullCheck) && make_implicit(*instruction)) continue;
        fold_into(*instruction);
        note_effects(*instruction);
      }
    }
  }

 private:
  // How many effects came before.
  struct Moment {
    uint32_t writes;
    uint32_t accesses_and_exits;
  };

  void note_effects(const Instruction& instruction) {
    if (has_any(instruction.op, Writes)) now_.writes++;
    if (has_any(instruction.op, Reads | Exits)) now_.accesses_and_exits++;
    if (instruction.is(Op::Load)) loaded_at_[instruction.id] = now_;
  }

  static Instruction* next_effect_after(const Instruction& instruction) {
    Instruction* next = instruction.next;
    while (!has_any(next->op, Reads | Writes | Exits | Ends)) next = next->next;
    return next;
  }

  // Finds a load through the checked object that only other loads precede, and moves it up to the check.
  static Instruction* pull_up_load(Instruction& check) {
    Value object = check.input(0);
    Instruction* load = next_effect_after(check);
    for (int passed = 0; passed < kMostLoadsToPass && load->is(Op::Load); passed++, load = next_effect_after(*load)) {
      if (base_of(*load->input(0)) != object || !faults_if_null(*load, object)) continue;
      check.block->remove(load);
      load->previous = &check;
      load->next = std::exchange(check.next, load);
      load->next->previous = load;
      return load;
    }
    return nullptr;
  }

  bool make_implicit(Instruction& check) {
    if (!flags.ImplicitNullChecks) return false;
    Instruction* access = next_effect_after(check);
    if (!is_memory_access(*access) || !faults_if_null(*access, check.input(0))) access = pull_up_load(check);
    if (access == nullptr) return false;
    access->exit = check.exit;
    access->state = check.state;
    check.block->remove(&check);
    release(check.input(0));
    return true;
  }

  void fold_into(Instruction& user) {
    switch (user.op) {
      case Op::Add:
        if (!fold_addition(user)) fold_right_load(user);
        break;
      case Op::And:
        if (!fold_unsigned_load(user) && !fold_bit_trick(user)) fold_right_load(user);
        break;
      case Op::Sub:
      case Op::Mul:
      case Op::Or:
      case Op::Xor: fold_right_load(user); break;
      case Op::Div:
        if (lives_in_xmm(user.type)) fold_right_load(user);
        break;
      case Op::Convert:
        if (user.type == Type::Long && user.input(0)->type == Type::Int) fold_load(user.input(0));
        break;
      case Op::Broadcast:
        if (cpu_features().avx2 && size_of(user.element) >= size_of(BasicType::Int)) fold_load(user.input(0));
        break;
      case Op::CallMethod: fold_method_selection(user); break;
      case Op::Compare: fold_bit_test(user); break;
      case Op::Store: fold_modification(user); break;
      case Op::Branch:
      case Op::Guard:
      case Op::Select: fold_test(user); break;
      default: break;
    }
  }

  bool can_delay(Value load) const {
    if (!load->is(Op::Load) || load->use_count != 1) return false;
    Moment then = loaded_at_[load->id];
    return then.writes == now_.writes && (load->exit == nullptr || then.accesses_and_exits == now_.accesses_and_exits);
  }

  static void fold(Value value) {
    value->block->remove(value);
    value->folded = true;
  }

  bool fold_load(Value load) {
    if (!can_delay(load) || !is_whole_load(*load)) return false;
    fold(load);
    return true;
  }

  void fold_right_load(Instruction& user) {
    if (fold_load(user.input(1)) || user.input(1)->is_constant()) return;
    if (has_any(user.op, Commutes) && fold_load(user.input(0))) std::swap(user.inputs[0], user.inputs[1]);
  }

  // bytes[i] & 0xff  =>  movzx
  bool fold_unsigned_load(const Instruction& masked) {
    Value load = masked.input(0);
    if (!can_delay(load) || !is_subword(load->element)) return false;
    if (!masked.input(1)->is_constant(size_of(load->element) == 1 ? UINT8_MAX : UINT16_MAX)) return false;
    fold(load);
    return true;
  }

  // x & ~y, x & -x and x & (x - 1) are one instruction each.
  static bool fold_bit_trick(Instruction& masked) {
    if (lives_in_xmm(masked.type) || !cpu_features().bmi1) return false;
    for (int side : {1, 0}) {
      Value mask = masked.input(side);
      Value other = masked.input(1 - side);
      if (mask->use_count != 1 || mask->block != masked.block || other->is_constant()) continue;
      bool decrements = (mask->is(Op::Add) && mask->input(1)->is_constant(-1)) ||
                        (mask->is(Op::Sub) && mask->input(1)->is_constant(1));
      if (!mask->is(Op::Not) && !((mask->is(Op::Neg) || decrements) && mask->input(0) == other)) continue;
      fold(mask);
      masked.inputs[0] = other;
      masked.inputs[1] = mask;
      return true;
    }
    return false;
  }

  // The search then runs with the arguments in place, where the registers that it destroys are free.
  static void fold_method_selection(const Instruction& call) {
    Value callee = call.inputs.back();
    if (callee->is(Op::FindMethod) && callee->use_count == 1 && callee->block == call.block) fold(callee);
  }

  // Whether `value` can be computed again by `user` for nothing, because the original then goes away.
  static bool is_private_to(const Instruction& user, Value value, Op op) {
    return value->is(op) && value->use_count == 1 && value->block == user.block && !value->input(0)->folded &&
           !value->input(1)->folded;
  }

  void replace_inputs(Instruction& user, std::initializer_list<Value> inputs) {
    std::span<Value> old = user.inputs;
    user.inputs = graph_.arena.copy<Value>({inputs.begin(), inputs.size()});
    retain_inputs(user);
    for (Value input : old) release(input);
  }

  static void retain_inputs(const Instruction& user) {
    for (Value input : user.inputs) {
      if (input != nullptr) input->use_count++;
    }
  }

  static void release(Value value) {
    if (value == nullptr || --value->use_count != 0) return;
    if (value->is(Op::Phi) || value->exit != nullptr || has_any(value->op, Writes)) return;
    if (!value->folded && value->block != nullptr) value->block->remove(value);
    for (Value input : value->inputs) release(input);
  }

  void make_lea(Instruction& sum, Value base, Value index, int scale, int64_t displacement) {
    Instruction* address = graph_.make_address(base, index, scale, displacement);
    retain_inputs(*address);
    sum.op = Op::Lea;
    replace_inputs(sum, {address});
  }

  bool fold_addition(Instruction& sum) {
    if (lives_in_xmm(sum.type)) return false;
    for (int side : {0, 1}) {
      Value part = sum.input(side);
      Value other = sum.input(1 - side);
      Value test = part->is(Op::ZeroExtend) && part->use_count == 1 ? part->input(0) : part;
      if (is_private_to(sum, test, Op::Compare) && test->condition == Condition::Below &&
          test->input(1)->is_immediate()) {
        // other + (x < c), unsigned
        sum.op = Op::AddIfBelow;
        replace_inputs(sum, {other, test->input(0), test->input(1)});
        return true;
      }
      if (is_private_to(sum, part, Op::Shl) && is_scale(part->input(1)) && !other->is_constant()) {
        // other + (x << n)
        make_lea(sum, other, part->input(0), 1 << part->input(1)->immediate, 0);
        return true;
      }
      if (is_private_to(sum, part, Op::Add) && other->is_immediate() && !part->input(1)->is_constant()) {
        // (x + y) + c
        make_lea(sum, part->input(0), part->input(1), 1, other->immediate);
        return true;
      }
    }
    return false;
  }

  static bool is_scale(Value count) {
    return count->is(Op::Constant) && count->immediate >= 1 && count->immediate <= 3;
  }

  // (a & b) == 0  =>  test a, b
  void fold_bit_test(Instruction& test) {
    Value bits = test.input(0);
    if (!is_equality(test.condition) || !test.input(1)->is_constant(0)) return;
    if (!is_private_to(test, bits, Op::And)) return;
    test.op = Op::TestBits;
    replace_inputs(test, {bits->input(0), bits->input(1)});
  }

  // Flags do not last, so each user repeats a cheap test.
  void fold_test(Instruction& user) {
    Value test = user.input(0);
    if (!test->is_test()) return;
    bool is_costly = test->is(Op::IsSubtype);
    if (is_costly && (test->use_count != 1 || test->block != user.block || user.is(Op::Select))) return;
    Instruction* twin = graph_.copy(*test);
    twin->folded = true;
    twin->use_count = 1;
    retain_inputs(*twin);
    user.inputs[0] = twin;
    release(test);
    if (twin->is(Op::Compare)) fold_compared_load(*twin);
  }

  void fold_compared_load(Instruction& test) {
    Value left = test.input(0);
    Value right = test.input(1);
    if (fold_load(right) || is_floating(left->type)) return;
    if (right->is_immediate()) {
      bool compares_byte = left->is(Op::Load) && size_of(left->element) == 1 && is_equality(test.condition) &&
                           right->immediate >= 0 && right->immediate <= INT8_MAX;
      if (!fold_load(left) && compares_byte && can_delay(left)) fold(left);
    } else if (!right->is_constant() && fold_load(left)) {
      std::swap(test.inputs[0], test.inputs[1]);
      test.condition = mirror(test.condition);
    }
  }

  // Store [a], (Load [a] + x)  =>  add [a], x
  void fold_modification(Instruction& store) {
    Value result = store.input(1);
    if (!has_memory_form(result->op) || lives_in_xmm(result->type) || result->use_count != 1) return;
    if (store.exit != nullptr || is_subword(store.element)) return;
    for (int side : {0, 1}) {
      Value load = result->input(side);
      Value other = result->input(1 - side);
      if (other->folded || (side == 1 && !has_any(result->op, Commutes))) continue;
      if (!can_delay(load) || load->element != store.element) continue;
      if (!is_same_address(*load->input(0), *store.input(0))) continue;
      store.op = Op::Modify;
      store.inner = result->op;
      store.exit = std::exchange(load->exit, nullptr);
      store.state = load->state;
      replace_inputs(store, {store.input(0), other});
      return;
    }
  }

  Graph& graph_;
  std::span<Moment> loaded_at_;
  Moment now_ = {};
};

}  // namespace

void fold_instructions(Graph& graph) { InstructionFolder(graph).run(); }

}  // namespace minispot::lir
