// What each instruction demands of the frame, and leaves in it (JVMS 4.10.1.9). Its operands have been checked.
// Most just pop and push the types that the bytecode table lists.
#include <algorithm>

#include "classfile/bytecodes.h"
#include "classfile/descriptor.h"
#include "classfile/format.h"
#include "classfile/stack_shuffle.h"
#include "classfile/verifier/method_state.h"

namespace minispot::verifier {
namespace {

class Step {
 public:
  explicit Step(MethodState& state)
      : state_(state), types_(state.types), pool_(state.file.pool), at_(state.code.bytecode(), state.bci) {}

  void run() {
    constexpr std::string_view kPrimitiveArrays[] = {"[Z", "[C", "[F", "[D", "[B", "[S", "[I", "[J"};
    const Bytecode op = at_.general_op();
    switch (op) {
      case Bytecode::iload... Bytecode::aload:
      case Bytecode::iinc: return load_local(local_type_of(op));
      case Bytecode::istore... Bytecode::astore: return store_local();
      case Bytecode::iaload... Bytecode::saload: return load_element();
      case Bytecode::iastore... Bytecode::sastore: return store_element();
      case Bytecode::pop... Bytecode::swap: return shuffle();
      case Bytecode::ireturn... Bytecode::return_: return return_from_method();
      case Bytecode::invokevirtual... Bytecode::invokedynamic: return invoke();
      case Bytecode::sipush: return state_.push(Type::Int);
      case Bytecode::aconst_null: return state_.push(Type::Null);
      case Bytecode::ldc: return state_.push(constant_type());
      case Bytecode::new_: return allocate();
      case Bytecode::putfield: return put_field();
      case Bytecode::getfield: check_protected(state_.pop(member_class())); [[fallthrough]];
      case Bytecode::getstatic: return state_.push(member_type());
      case Bytecode::putstatic: state_.pop(member_type()); return;
      case Bytecode::athrow: state_.pop(types_.named("java/lang/Throwable")); return;
      case Bytecode::newarray:
        state_.pop(Type::Int);
        return state_.push(types_.named(kPrimitiveArrays[index_of(at_.array_type())]));
      case Bytecode::anewarray: state_.pop(Type::Int); return state_.push(types_.array_of(named_class()));
      case Bytecode::arraylength: pop_array(BasicType::Void); return state_.push(Type::Int);
      case Bytecode::checkcast: state_.pop(types_.object()); return state_.push(named_class());
      case Bytecode:: instanceof: state_.pop(types_.object()); return state_.push(Type::Int);
      case Bytecode::multianewarray:
        for (int i = 0; i < at_.dimensions(); i++) state_.pop(Type::Int);
        return state_.push(named_class());
      // The parser has inlined all that are legal.
      case Bytecode::jsr:
      case Bytecode::ret: state_.fail("Illegal use of {}", name_of(op));
      default: return apply_listed_effect();
    }
  }

 private:
  Type named_class() { return types_.of_pool_class(at_.pool_index()); }
  Type member_class() { return types_.of_pool_class(pool_.member_class_index(at_.pool_index())); }
  std::string_view member_name() const { return pool_.member_name(at_.pool_index()); }
  // Of a field, or of a method's result.
  Type member_type() const { return types_.of_member(at_.pool_index()).back(); }
  std::string_view member_descriptor() const { return pool_.member_descriptor(at_.pool_index()); }

  void apply_listed_effect() {
    const char* popped = facts_of(at_.op()).effect;
    const char* arrow = popped;
    while (*arrow != '>') arrow++;
    for (const char* letter = arrow; letter-- != popped;) {
      if (*letter == 'L') {
        const bool is_initialized = state_.pop_reference().is_initialized_reference();
        const bool may_be_new = !types_.is_inferring || at_.op() == Bytecode::ifnull || at_.op() == Bytecode::ifnonnull;
        if (!is_initialized && !may_be_new) state_.fail("Uninitialized object in {}", name_of(at_.op()));
      } else {
        state_.pop(TypeTable::of_primitive(type_of_letter(*letter)));
      }
    }
    if (const char pushed = arrow[1]; pushed != '\0') state_.push(TypeTable::of_primitive(type_of_letter(pushed)));
  }

  void load_local(BasicType kind) {
    const int index = at_.local_index();
    const Type found = state_.local(index);
    if (kind == BasicType::Reference ? !found.is_reference() : found != TypeTable::of_primitive(kind)) {
      state_.fail("Bad local variable type\nLocal {} holds {}, which is no {}", index, types_.describe(found),
                  name_of(kind));
    }
    if (at_.op() != Bytecode::iinc) state_.push(found);
  }

  void store_local() {
    const BasicType kind = local_type_of(at_.op());
    std::vector<Type>& stack = state_.stack();
    if (kind == BasicType::Reference && !stack.empty() && stack.back().kind() == Type::ReturnAddress) {
      state_.store_local(at_.local_index(), stack.back());
      return stack.pop_back();
    }
    state_.store_local(at_.local_index(), kind == BasicType::Reference ? state_.pop_reference()
                                                                       : state_.pop(TypeTable::of_primitive(kind)));
  }

  void shuffle() {
    const StackShuffle shuffle = shuffle_of(at_.op());
    std::vector<Type>& stack = state_.stack();
    if (stack.size() < static_cast<size_t>(shuffle.popped)) state_.fail("Operand stack underflow");
    std::array<Type, StackShuffle::kMaxPopped> popped;
    std::copy(stack.end() - shuffle.popped, stack.end(), popped.begin());

    // The slots move as one or two groups, and the upper group is what comes first afterwards.
    const int upper_group = shuffle.pushed.empty() ? 0 : shuffle.pushed.front() - '0';
    if (popped[0] == Type::SecondHalf || popped[upper_group] == Type::SecondHalf) {
      state_.fail("Bad type on operand stack\n{} would split a long or a double", name_of(at_.op()));
    }
    if (std::find(stack.end() - shuffle.popped, stack.end(), Type(Type::Top)) != stack.end()) {
      state_.fail("Bad type on operand stack\n{} of top", name_of(at_.op()));
    }
    stack.resize(stack.size() - shuffle.popped);
    for (const char source : shuffle.pushed) stack.push_back(popped[source - '0']);
    if (stack.size() > state_.code.max_stack) state_.fail("Operand stack overflow");
  }

  Type constant_type() {
    switch (pool_.tag(at_.pool_index())) {
      case PoolTag::Integer: return Type::Int;
      case PoolTag::Float: return Type::Float;
      case PoolTag::Long: return Type::Long;
      case PoolTag::Double: return Type::Double;
      case PoolTag::String: return types_.named("java/lang/String");
      case PoolTag::Class: return types_.named("java/lang/Class");
      case PoolTag::MethodType: return types_.named("java/lang/invoke/MethodType");
      case PoolTag::MethodHandle: return types_.named("java/lang/invoke/MethodHandle");
      default: return member_type();
    }
  }

  // Void stands for any element.
  Type pop_array(BasicType element) {
    const Type array = state_.pop_reference();
    if (array == Type::Null) return array;
    if (types_.is_array(array)) {
      const BasicType found = type_of_descriptor(types_.element_descriptor(array));
      if (element == BasicType::Void || element == (found == BasicType::Boolean ? BasicType::Byte : found))
        return array;
    }
    state_.fail("Bad type on operand stack in {}\nType {} is not the right kind of array", name_of(at_.op()),
                types_.describe(array));
  }

  void load_element() {
    const BasicType element = element_type_of(at_.op());
    state_.pop(Type::Int);
    const Type array = pop_array(element);
    if (element != BasicType::Reference) return state_.push(TypeTable::of_primitive(element));
    state_.push(array == Type::Null ? array : types_.of_descriptor(types_.element_descriptor(array)));
  }

  void store_element() {
    const BasicType element = element_type_of(at_.op());
    state_.pop(element == BasicType::Reference ? types_.object() : TypeTable::of_primitive(element));
    state_.pop(Type::Int);
    pop_array(element);
  }

  void return_from_method() {
    const std::string_view result = return_descriptor(state_.descriptor);
    const char returned = at_.op() == Bytecode::return_ ? 'V' : facts_of(at_.op()).effect[0];
    if (returned != letter_of(stack_type_of(type_of_descriptor(result)))) {
      state_.fail("Bad return type\n{} in a method that returns {}", name_of(at_.op()), source_type_name(result));
    }
    if (returned != 'V') state_.pop(types_.of_descriptor(result));
    if (state_.is_this_uninitialized && state_.name == "<init>")
      state_.fail("Constructor must call super() or this() before return");
  }

  void put_field() {
    state_.pop(member_type());
    // A constructor may set its own class's fields before it calls another.
    const auto is_named_field = [&](const FieldInfo& field) {
      return pool_.utf8(field.name_index) == member_name() && pool_.utf8(field.descriptor_index) == member_descriptor();
    };
    if (!state_.stack().empty() && state_.stack().back() == Type::UninitializedThis &&
        member_class() == types_.current()) {
      state_.spend_on_scan(state_.file.fields.size());
      if (std::ranges::any_of(state_.file.fields, is_named_field)) return state_.stack().pop_back();
    }
    check_protected(state_.pop(member_class()));
  }

  // Code may use a protected member from another package only on objects of its own class (JVMS 4.10.1.8).
  void check_protected(Type receiver) {
    const Type named = member_class();
    if (receiver == types_.current() || receiver == Type::Null) return;
    if (named == types_.current() || types_.is_array(named)) return;
    if (!types_.oracle().is_protected_elsewhere(types_.name(named), member_name(), member_descriptor())) return;
    if (types_.is_array(receiver) && member_name() == "clone") return;
    if (receiver != types_.object() && types_.is_assignable(receiver, types_.current())) return;
    state_.fail("Bad access to protected data in {}\n{}.{} is used on {}", name_of(at_.op()), types_.name(named),
                member_name(), types_.describe(receiver));
  }

  void pop_arguments() {
    const std::span<const Type> signature = types_.of_member(at_.pool_index());
    size_t count = signature.size() - 1;
    if (count > kParameterSlotLimit) state_.fail("Too many arguments");
    while (count > 0) state_.pop(signature[--count]);
  }

  void invoke_constructor() {
    const Type receiver = state_.pop_reference();
    const Type named = member_class();
    if (receiver == Type::UninitializedThis) {
      if (named != types_.current() && named != types_.of_pool_class(state_.file.super_class_index))
        state_.fail("Bad <init> method call");
      return state_.replace(receiver, types_.current());
    }
    if (receiver.kind() != Type::Uninitialized)
      state_.fail("Bad operand type when invoking <init>\nType {} is not uninitialized", types_.describe(receiver));
    const BytecodeCursor allocation(state_.code.bytecode(), static_cast<int>(receiver.detail()));
    // A stack map may name a `new` further on, whose operand has yet to be checked.
    const int allocated = allocation.pool_index();
    if (pool_.tag(allocated) != PoolTag::Class || named != types_.of_pool_class(allocated)) {
      state_.fail("Call to wrong <init> method");
    }
    check_protected(named);
    state_.replace(receiver, named);
  }

  void check_special_target() {
    const Type named = member_class();
    if (named == types_.current()) return;
    for (const uint16_t interface : state_.file.interfaces) {
      if (named == types_.of_pool_class(interface)) return;
    }
    if (!types_.is_assignable(types_.current(), named))
      state_.fail("Bad invokespecial instruction: current class isn't assignable to reference class");
    const bool names_superclass =
        state_.file.super_class_index != 0 && named == types_.of_pool_class(state_.file.super_class_index);
    if (pool_.tag(at_.pool_index()) == PoolTag::InterfaceMethodref && !names_superclass) {
      state_.fail("Bad invokespecial instruction: interface method reference is in an indirect superinterface");
    }
  }

  void invoke() {
    pop_arguments();
    if (member_name() == "<init>") {
      invoke_constructor();
    } else if (at_.op() == Bytecode::invokespecial) {
      check_special_target();
      state_.pop(types_.current());
    } else if (at_.op() == Bytecode::invokevirtual) {
      check_protected(state_.pop(member_class()));
    } else if (at_.op() == Bytecode::invokeinterface) {
      state_.pop(member_class());
    }
    if (const Type result = member_type(); result != Type::Top) state_.push(result);
  }

  void allocate() {
    // An object from an earlier run of this instruction would pass for the new one.
    const Type fresh(Type::Uninitialized, at_.bci());
    if (std::ranges::find(state_.stack(), fresh) != state_.stack().end())
      state_.fail("Uninitialized object exists on backward branch");
    state_.replace(fresh, Type::Top);
    state_.push(fresh);
  }

  MethodState& state_;
  TypeTable& types_;
  const PoolView& pool_;
  const BytecodeCursor at_;
};

}  // namespace

void step_over_instruction(MethodState& state) { Step(state).run(); }

Type caught_type(MethodState& state, const HandlerEntry& handler) {
  const Type throwable = state.types.named("java/lang/Throwable");
  if (handler.catch_type_index == 0) return throwable;
  const Type caught = state.types.of_pool_class(handler.catch_type_index);
  if (!state.types.is_assignable(caught, throwable)) {
    state.fail("Catch type {} is not a subclass of Throwable in exception handler {}", state.types.describe(caught),
               handler.handler);
  }
  return caught;
}

}  // namespace minispot::verifier
