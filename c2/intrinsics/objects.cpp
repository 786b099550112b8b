// The intrinsics of Object, Class, Thread and Reference, and those that method handles rely on.
#include <bit>

#include "c2/intrinsics/intrinsics.h"
#include "c2/ir/fold.h"
#include "c2/ir/object_layout.h"
#include "runtime/classes/hierarchy.h"
#include "runtime/classes/intrinsics.h"
#include "runtime/classes/known_classes.h"
#include "runtime/classes/known_fields.h"
#include "runtime/observers.h"
#include "runtime/threads/java_thread.h"

namespace minispot::c2 {
namespace {

constexpr size_t kMaxClonedFields = 32;

Node* load_object(Graph& graph, Node* address, int64_t offset, KnownClass klass) {
  const ImmutableLoad load = {offset, BasicType::Reference, known_class(klass)};
  return graph.make(Op::LoadImmutable, {address, nullptr}, load);
}

Node* mirror_of(Builder& builder, Node* klass) {
  Node* slot = builder.load_immutable(klass, offsetof(Class, mirror_slot), BasicType::Long);
  return load_object(builder.graph, slot, 0, KnownClass::Class);
}

Type thread_type() { return Type::instance_of(known_class(KnownClass::Thread)); }

// For what any call may change, as a yield does.
Node* load_from_thread(const IntrinsicCall& call, int64_t offset, const Type& type) {
  Node* address = call.graph.make(Op::Add, {call.graph.make(Op::Thread, {}), call.graph.long_constant(offset)});
  return call.builder.load_from_vm(address, type);
}

// It is the same after a yield, though the carrier may be another.
Node* current_thread(const IntrinsicCall& call) {
  constexpr int64_t kOffset = offsetof(JavaThread, running_thread);
  const bool may_change = call.builder.compilation.request.method().hints.has(Hint::ChangesCurrentThread);
  if (may_change) return load_from_thread(call, kOffset, thread_type());
  return load_object(call.graph, call.graph.make(Op::Thread, {}), kOffset, KnownClass::Thread);
}

Class* constant_class_of(const IntrinsicCall& call, Node* mirror) {
  return mirror->unwrapped()->constant_object() ? call.builder.class_of_mirror(mirror)->constant_class() : nullptr;
}

// A member of the Class that the receiver stands for.
Node* class_member(const IntrinsicCall& call, size_t offset, BasicType type) {
  return call.builder.load_immutable(call.builder.class_of_mirror(call[0]), offset, type);
}

// The same, but one load nearer where the release has a field for it in the mirror.
Node* nearest_member(const IntrinsicCall& call, int32_t field, size_t member, BasicType type) {
  return field != kAbsentField ? call.builder.load_immutable(call[0], field, type) : class_member(call, member, type);
}

// After getClass, it is the Class that is nearer.
Node* is_array(const IntrinsicCall& call) {
  Node* component = class_behind_mirror(call[0]->unwrapped()) != nullptr
                        ? class_member(call, offsetof(Class, element), BasicType::Long)
                        : call.builder.load_immutable(call[0], known_fields.Class_componentType, BasicType::Reference);
  return call.graph.negated(call.builder.is_zero(component));
}

Node* is_primitive(const IntrinsicCall& call) {
  const int32_t flag = known_fields.Class_primitive;
  const int if_not = flag != kAbsentField ? 0 : static_cast<int>(BasicType::Reference);
  return call.graph.negated(
      call.graph.make(Op::Equal, nearest_member(call, flag, offsetof(Class, type), BasicType::Byte), if_not));
}

// As a number, the bit needs no test.
Node* interface_bit(Graph& graph, Node* access) {
  return graph.make(Op::And, graph.make(Op::UShr, access, std::countr_zero(unsigned{AccessFlags::kInterface})), 1);
}

Node* is_instance(const IntrinsicCall& call) {
  Builder& builder = call.builder;
  if (Class* klass = constant_class_of(call, call[0])) {
    return klass->is_primitive() ? call.graph.int_constant(0) : call.graph.has_type(call[1], Type::instance_of(klass));
  }
  const Fork fork = builder.branch(call.graph.is_null(call[1]), Builder::kRarely);
  Join answers(builder, call.site.call_state());
  answers.arrive_from(fork.if_true, call.graph.int_constant(0));
  builder.continue_in(fork.if_false);
  Node* klass = builder.class_of(call.graph.pi(call[1], builder.anchor(), Type::non_null()));
  answers.arrive(call.graph.make(Op::IsSubclass, {klass, builder.class_of_mirror(call[0])}));
  return answers.finish();
}

Built cast(const IntrinsicCall& call) {
  Class* klass = constant_class_of(call, call[0]);
  if (klass == nullptr || klass->is_primitive()) return std::nullopt;
  const Type type = Type::instance_of(klass).or_null();
  if (type.contains(call[1]->type)) return call[1];
  if (!call.may_guard()) return std::nullopt;
  return call.graph.pi(call[1], call.require(call.graph.has_type(call[1], type)), type);
}

Built is_assignable_from(const IntrinsicCall& call) {
  if (!call.may_guard()) return std::nullopt;
  Node* other = call.builder.class_of_mirror(call.non_null(call[1]));
  return call.graph.make(Op::IsSubclass, {other, call.builder.class_of_mirror(call[0])});
}

Node* any_superclass(const IntrinsicCall& call) {
  Builder& builder = call.builder;
  Node* super = class_member(call, offsetof(Class, super), BasicType::Long);
  Node* is_interface = interface_bit(call.graph, class_member(call, offsetof(Class, access), BasicType::Char));
  Join answers(builder, call.site.call_state());
  for (Node* has_none :
       {builder.is_zero(super), call.graph.make(Op::Less, {call.graph.int_constant(0), is_interface})}) {
    const Fork fork = builder.branch(has_none, 0.25);
    answers.arrive_from(fork.if_true, call.graph.zero(Kind::Ref));
    builder.continue_in(fork.if_false);
    if (!builder.is_reachable()) return answers.finish();
  }
  const ImmutableLoad slot_load = {offsetof(Class, mirror_slot), BasicType::Long};
  Node* slot = call.graph.make(Op::LoadImmutable, {super, builder.anchor()}, slot_load);
  answers.arrive(load_object(call.graph, slot, 0, KnownClass::Class));
  return answers.finish();
}

Built access_flags(const IntrinsicCall& call) {
  if (!call.may_guard()) return std::nullopt;
  Node* klass = call.builder.class_of_mirror(call.non_null(call[0]));
  return call.builder.load_immutable(klass, offsetof(Class, access), BasicType::Char);
}

Node* superclass(const IntrinsicCall& call) {
  const Class* klass = constant_class_of(call, call[0]);
  if (klass == nullptr) return any_superclass(call);
  const bool has_none = klass->super == nullptr || klass->is_interface();
  return has_none ? call.graph.zero(Kind::Ref) : call.builder.mirror_constant(*klass->super);
}

// An object that has no hash yet gets one from the native method.
Built identity_hash(const IntrinsicCall& call) {
  Builder& builder = call.builder;
  Graph& graph = call.graph;
  if (const std::optional<ObjectConstant> constant = call[0]->unwrapped()->constant_object()) {
    if (const int32_t hash = graph.heap().identity_hash(*constant); hash != 0) return graph.int_constant(hash);
  }
  Join hashes(builder, call.site.call_state());
  const Fork by_null = builder.branch(graph.is_null(call[0]), Builder::kRarely);
  hashes.arrive_from(by_null.if_true, graph.int_constant(0));
  builder.continue_in(by_null.if_false);
  builder.checkpoint(call.site.state_before());
  Node* object = graph.pi(call[0], builder.anchor(), Type::non_null());
  Node* status = builder.add(Op::LoadRaw, Type::of(Kind::Int), {object, graph.long_constant(Object::kStatusOffset)},
                             MemoryAccess{Location::any(), BasicType::Int});
  Node* hash = graph.make(Op::UShr, {status, graph.int_constant(Status::kHashShift)});
  const Fork by_hash = builder.branch(builder.is_zero(hash), Builder::kRarely);
  hashes.arrive_from(by_hash.if_false, hash);
  builder.continue_in(by_hash.if_true);
  hashes.arrive(call.call_method());
  return hashes.finish();
}

// The entry of Object.<init> registers an object that has a finalizer.
Node* initialize_object(const IntrinsicCall& call) {
  Builder& builder = call.builder;
  Node* flag = builder.load_immutable(builder.class_of(call[0]), offsetof(Class, has_finalizer), BasicType::Boolean);
  const Fork fork = builder.branch(builder.is_zero(flag), 1 - Builder::kRarely);
  Join done(builder, call.site.call_state());
  done.arrive_from(fork.if_true);
  builder.continue_in(fork.if_false);
  if (builder.is_reachable()) done.arrive(call.call_method());
  return done.finish();
}

Built string_hash(const IntrinsicCall& call) {
  const std::optional<ObjectConstant> string = call[0]->unwrapped()->constant_object();
  return string ? Built(call.graph.int_constant(call.graph.heap().string_hash(*string))) : std::nullopt;
}

Built clone(const IntrinsicCall& call) {
  const Type& type = call[0]->type;
  Node* state = call.site.state_before();
  if (type.klass == nullptr || type.klass->is_interface() || state == nullptr) return std::nullopt;
  if (type.klass->is_array()) return clone_array(call);
  Class* klass = type.exact ? type.klass : unique_concrete_subtype(*type.klass);
  if (klass == nullptr || !klass->is_cloneable || !klass->is_initialized() || !may_leave_heap(*klass)) return {};
  const std::span<Field* const> fields = instance_fields(call.graph.arena(), *klass);
  if (fields.size() > kMaxClonedFields) return std::nullopt;
  if (!type.exact) call.graph.assume(Assumption::unique_class(*type.klass, *klass));

  Node* original = call.graph.pi(call[0], call.builder.anchor(), Type::exactly(klass));
  Node* copy = call.builder.new_instance(*klass, state);
  for (Field* field : fields) {
    Node* value = call.builder.add(Op::LoadField, type_in(*field), {original}, field_access(field));
    call.builder.add(Op::StoreField, {}, {copy, value}, field_access(field));
  }
  return copy;
}

Built allocate_instance(const IntrinsicCall& call) {
  Class* klass = constant_class_of(call, call[1]);
  if (klass == nullptr || call.site.state_before() == nullptr) return std::nullopt;
  const bool is_plain = klass->kind < ShapeKind::Mirror && !klass->is_primitive() && klass->is_instantiable();
  if (!is_plain || !klass->is_initialized()) return std::nullopt;
  return call.builder.new_instance(*klass, call.site.state_before());
}

// Known if the asking method is inlined, unless its caller is machinery that a stack walk would skip.
Built caller_class(const IntrinsicCall& call) {
  const FrameState asking(call.site.call_state());
  if (asking.caller() == nullptr || !asking.method()->hints.has(Hint::CallerSensitive)) return std::nullopt;
  const Method& caller = *FrameState(asking.caller()).method();
  return caller.only_forwards_calls() ? std::nullopt : Built(call.builder.mirror_constant(*caller.holder));
}

// In some updates of the library, Reference.get calls a native.
Field& referent_field() { return *known_class(KnownClass::Reference)->find_field("referent", "Ljava/lang/Object;"); }

Node* referent_of(const IntrinsicCall& call) { return call.builder.load_field(call[0], referent_field()); }

// guardWithTest counts its outcomes in an array of its own, because its bytecode is shared.
Built profile_boolean(const IntrinsicCall& call) {
  const std::optional<ObjectConstant> counters = call[1]->unwrapped()->constant_object();
  if (!counters) return std::nullopt;
  const auto count_of = [&](int outcome) {
    return call.graph.heap().read(*counters, Array::kElementsOffset + outcome * sizeof(int32_t), BasicType::Int).bits;
  };
  const bool never_true = count_of(1) == 0;
  if (never_true == (count_of(0) == 0) || !call.may_guard()) return call[0];
  call.require(call.builder.is_zero(call[0]), never_true);
  return call.graph.int_constant(never_true ? 0 : 1);
}

}  // namespace

Built build_object_operation(const IntrinsicCall& call) {
  using enum Intrinsic;
  Builder& builder = call.builder;
  Graph& graph = call.graph;
  switch (call.method.intrinsic) {
    case ObjectInit: return initialize_object(call);
    case ObjectGetClass: return mirror_of(builder, builder.class_of(call[0]));
    case ObjectHashCode:
    case IdentityHashCode: return identity_hash(call);
    case StringHashCode: return string_hash(call);
    case ObjectClone: return clone(call);
    case AllocateInstance: return allocate_instance(call);
    case CurrentThread: return current_thread(call);
    case CurrentCarrierThread: return load_from_thread(call, offsetof(JavaThread, thread_object), thread_type());
    case ScopedValueCache:
      return load_from_thread(call, offsetof(JavaThread, scoped_value_cache),
                              Type::declared(known_class(KnownClass::Object)->array_class));
    case NotifyJvmti: return nullptr;
    case NotifyThreadStart:
    case NotifyThreadEnd:
      if (are_virtual_threads_observed()) return std::nullopt;
      graph.assume(Assumption::unobserved_threads());
      return nullptr;
    case OnSpinWait: builder.add(Op::Pause, {}, {}); return nullptr;
    case ClassIsInstance: return is_instance(call);
    case ClassCast: return cast(call);
    case ClassIsAssignableFrom: return is_assignable_from(call);
    case ClassIsArray: return is_array(call);
    case ClassIsPrimitive: return is_primitive(call);
    case ClassIsInterface:
      return interface_bit(
          graph, nearest_member(call, known_fields.Class_modifiers, offsetof(Class, access), BasicType::Char));
    case ClassIsHidden: return class_member(call, offsetof(Class, is_hidden), BasicType::Boolean);
    case ClassGetSuperclass: return superclass(call);
    case ClassGetModifiers: return class_member(call, offsetof(Class, modifiers), BasicType::Char);
    case GetClassAccessFlags: return access_flags(call);
    case GetCallerClass: return caller_class(call);
    case ReferenceRefersTo:
    case PhantomRefersTo: return call.graph.make(Op::Equal, {referent_of(call), call[1]});
    case ReferenceGet: return referent_of(call);
    case ReferenceClear:
      builder.checkpoint(call.site.state_before());
      builder.store_field(call[0], referent_field(), graph.zero(Kind::Ref));
      return nullptr;
    case ReachabilityFence:
    case EnsureMaterialized:
      builder.checkpoint(call.site.state_before());
      builder.add(Op::KeepAlive, {}, {call[0]});
      return nullptr;
    case MaterializeBindings:
      builder.checkpoint(call.site.state_before());
      builder.add(Op::Blackhole, {}, {call[0]});
      return nullptr;
    case IsCompileConstant: return graph.int_constant(call[0]->unwrapped()->is_constant() ? 1 : 0);
    case ProfileBoolean: return profile_boolean(call);
    default: return std::nullopt;
  }
}

}  // namespace minispot::c2
