#include "runtime/classes/resolution.h"

#include <mutex>

#include "classfile/bytecodes.h"
#include "classfile/format.h"
#include "runtime/classes/access.h"
#include "runtime/classes/boxes.h"
#include "runtime/classes/class.h"
#include "runtime/classes/dispatch.h"
#include "runtime/classes/initialization.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/loading.h"
#include "runtime/classes/member_lookup.h"
#include "runtime/classes/metadata_limit.h"
#include "runtime/classes/method_handles.h"
#include "runtime/classes/package_access.h"
#include "runtime/classes/strings.h"
#include "runtime/exceptions.h"
#include "runtime/threads/java_thread.h"

namespace minispot {

// A reference that once failed to resolve fails in the same way for ever (JVMS 5.4.3).
struct FailedResolution {
  const void* site;  // the entry's cell, or an invokedynamic instruction
  Ref* error;
  FailedResolution* next;
};

namespace {

using Word = std::atomic<uint32_t>;

template <typename T>
T* read(const Word& word) {
  return from_low_address<T>(word.load(std::memory_order_acquire));
}

// The first result of a race wins.
template <typename T>
T* publish(Word& word, T* result) {
  uint32_t earlier = 0;
  return word.compare_exchange_strong(earlier, low_address(result)) ? result : from_low_address<T>(earlier);
}

const FailedResolution* find_failure(const Edition& user, const void* site) {
  const FailedResolution* failure = user.failed_resolutions;
  while (failure != nullptr && failure->site != site) failure = failure->next;
  return failure;
}

[[noreturn]] void throw_again(JavaThread& thread, const FailedResolution& failure, std::string_view subject) {
  HandleScope scope(thread);
  const Object* error = decode(*failure.error);
  Object* message = error->get_ref(known_fields.Throwable_detailMessage);
  Object* cause = error->get_ref(known_fields.Throwable_cause);
  const Handle<Object> kept_cause = scope.keep(cause == error ? nullptr : cause);
  throw_object(thread, new_throwable(thread, *error->klass(),
                                     message != nullptr ? string_to_utf8(message) : std::string(subject), kept_cause));
}

// `subject` is the message of a repeated error that had none.
void resolve_or_remember_failure(JavaThread& thread, Edition& user, const void* site, FunctionRef<void()> resolve,
                                 std::string_view subject = {}) {
  if (const FailedResolution* failure = find_failure(user, site)) throw_again(thread, *failure, subject);
  require_spare_metadata(thread);
  try {
    resolve();
  } catch (const JavaException&) {
    Object* error = decode(thread.pending_exception);
    if (is_instance_of(error, *known_class(KnownClass::LinkageError))) {
      auto* failure =
          user.owner->arena.make<FailedResolution>(site, user.owner->keep(error), user.failed_resolutions.load());
      while (!user.failed_resolutions.compare_exchange_weak(failure->next, failure)) {
      }
    }
    throw;
  }
}

Object* make_constant(JavaThread& thread, Edition& user, int index) {
  const PoolView& pool = user.pool();
  switch (pool.tag(index)) {
    case PoolTag::String: return intern_string(thread, pool.utf8(pool.text_index(index)));
    case PoolTag::MethodType: return make_method_type(thread, *user.klass, pool.utf8(pool.text_index(index)));
    case PoolTag::MethodHandle: return make_method_handle_constant(thread, user, index);
    case PoolTag::Dynamic: return make_dynamic_constant(thread, user, index);
    default:
      throw_formatted(thread, KnownClass::VerifyError, "Entry {} of the pool of {} is no constant", index,
                      user.klass->java_name());
  }
}

// From here on, a null thread asks for a peek: where there would be work to do or an error, the result is null.

Class* class_at(JavaThread* thread, Edition& user, int index) {
  return thread != nullptr ? resolve_class(*thread, user, index) : peek_class(user, index);
}

MemberReference member_at(JavaThread* thread, Edition& user, int index) {
  const PoolView& pool = user.pool();
  return {class_at(thread, user, pool.member_class_index(index)), pool.member_name(index),
          pool.member_descriptor(index), user.klass};
}

std::nullptr_t fail(JavaThread* thread, const LinkError& error) {
  if (thread != nullptr) error.raise(*thread);
  return nullptr;
}

bool is_static_use(PoolUse use) { return use == PoolUse::GetStatic || use == PoolUse::PutStatic; }
bool is_store(PoolUse use) { return use == PoolUse::PutField || use == PoolUse::PutStatic; }

// Since Java 9, only an initializer may store to a final field.
bool may_store_final(const ClassFile& file, const MethodInfo& user, bool is_static) {
  return file.major_version < kJava9 || file.pool.utf8(user.name_index) == (is_static ? "<clinit>" : "<init>");
}

// A filled cell would let every method of the class store through the entry.
bool is_stored_only_by_initializers(const Edition& user, int index, bool is_static) {
  if (user.klass->loader->is_boot() || user.klass->is_magic_accessor) return true;
  const Bytecode store = is_static ? Bytecode::putstatic : Bytecode::putfield;
  for (const MethodInfo& method : user.file->methods) {
    if (!method.has_code() || may_store_final(*user.file, method, is_static)) continue;
    for (BytecodeCursor at(method.code.bytecode()); !at.done(); at.advance()) {
      if (at.op() == store && at.pool_index() == index) return false;
    }
  }
  return true;
}

std::string illegal_store_message(const Method& user, const Field& field) {
  const std::string update = fmt::format("Update to {}static final field {}.{} attempted from a different",
                                         field.is_static() ? "" : "non-", field.holder->java_name(), field.name);
  if (field.holder != user.holder)
    return fmt::format("{} class ({}) than the field's declaring class", update, user.holder->java_name());
  return fmt::format("{} method ({}) than the initializer method {} ", update, user.name,
                     field.is_static() ? "<clinit>" : "<init>");
}

Field* field_at(JavaThread* thread, const MethodBody& user, int index, PoolUse use) {
  Edition& edition = *user.edition;
  const bool is_static = is_static_use(use);
  Field* field = is_static ? read<Field>(edition.linked_statics[index]) : nullptr;
  if (field == nullptr) {
    const MemberReference reference = member_at(thread, edition, index);
    if (reference.klass == nullptr) return nullptr;
    LinkError error;
    field = link_field(thread, reference, is_static, error);
    if (field == nullptr) return fail(thread, error);
    if (is_static) publish(edition.linked_statics[index], field);
  }
  if (is_store(use) && field->access.is_final() &&
      (field->holder != edition.klass || !may_store_final(user.file(), *user.info, is_static))) {
    return fail(thread, {KnownClass::IllegalAccessError, illegal_store_message(*user.method, *field)});
  }
  return field;
}

// Only once linking has succeeded: a call may fail any number of times, and an arena frees nothing.
CallLink* copy_to_metadata(Edition& user, const CallLink& link) {
  return user.owner->arena.make<CallLink>(link.method, link.selector, link.appendix, link.required_receiver,
                                          link.vtable_offset, link.dispatch, link.is_special);
}

CallLink* link_member_call(JavaThread* thread, Edition& user, int index, PoolUse use) {
  const MemberReference reference = member_at(thread, user, index);
  if (reference.klass == nullptr) return nullptr;
  const bool names_interface = user.pool().tag(index) == PoolTag::InterfaceMethodref;
  const bool takes_either_tag = use == PoolUse::InvokeStatic || use == PoolUse::InvokeSpecial;
  if (takes_either_tag && names_interface != reference.klass->is_interface()) {
    return fail(thread, {KnownClass::IncompatibleClassChangeError,
                         fmt::format("Method '{}' must be {}Methodref constant",
                                     method_declaration(*reference.klass, reference.name, reference.descriptor),
                                     names_interface ? "" : "Interface")});
  }

  CallLink link;
  LinkError error;
  if (!link_call(thread, reference, use, link, error)) return fail(thread, error);
  if (is_signature_polymorphic(*link.method)) {
    if (thread == nullptr) return nullptr;
    link_polymorphic_call(*thread, user, *link.method, reference.descriptor, link);
  }
  return copy_to_metadata(user, link);
}

CallLink* member_call_at(JavaThread* thread, Edition& user, int index, PoolUse use) {
  Word& word = use == PoolUse::InvokeStatic ? user.linked_statics[index] : user.cells[index][use];
  if (auto* link = read<CallLink>(word)) return link;
  if (thread != nullptr) require_spare_metadata(*thread);
  CallLink* link = link_member_call(thread, user, index, use);
  return link != nullptr ? publish(word, link) : nullptr;
}

CallLink* find_dynamic_call(const Word& word, const uint8_t* instruction) {
  auto* link = read<CallLink>(word);
  while (link != nullptr && link->instruction != instruction) link = link->next;
  return link;
}

CallLink* resolve_dynamic_call(JavaThread& thread, Edition& user, int index, const uint8_t* instruction) {
  Word& word = user.cells[index][PoolUse::InvokeDynamic];
  if (CallLink* linked = find_dynamic_call(word, instruction)) return linked;
  CallLink resolved;
  resolve_or_remember_failure(thread, user, instruction, [&] { link_dynamic_call(thread, user, index, resolved); });

  static std::mutex list_lock;
  const std::lock_guard guard(list_lock);
  if (CallLink* linked_meanwhile = find_dynamic_call(word, instruction)) return linked_meanwhile;
  CallLink* link = copy_to_metadata(user, resolved);
  link->instruction = instruction;
  link->next = read<CallLink>(word);
  word = low_address(link);
  return link;
}

}  // namespace

PoolUse use_of_invoke(Bytecode op) {
  switch (op) {
    case Bytecode::invokevirtual: return PoolUse::InvokeVirtual;
    case Bytecode::invokespecial: return PoolUse::InvokeSpecial;
    case Bytecode::invokestatic: return PoolUse::InvokeStatic;
    default: return PoolUse::InvokeInterface;
  }
}

Class* resolve_class(JavaThread& thread, Edition& user, int index) {
  PoolCell& cell = user.cells[index];
  if (auto* klass = read<Class>(cell[PoolUse::Class])) return klass;
  Class* klass = nullptr;
  resolve_or_remember_failure(thread, user, &cell, [&] {
    klass = load_class_for(thread, *user.klass, user.pool().class_name(index));
    if (can_access_class(*user.klass, *klass)) return;
    throw_new(thread, KnownClass::IllegalAccessError,
              why_class_is_inaccessible(*user.klass, klass->innermost_element()));
  });
  return publish(cell[PoolUse::Class], klass);
}

Class* resolve_class_for_new(JavaThread& thread, Edition& user, int index) {
  Class* klass = resolve_class(thread, user, index);
  if (!klass->is_instantiable()) throw_new(thread, KnownClass::InstantiationError, klass->java_name());
  if (klass == known_class(KnownClass::Class)) throw_new(thread, KnownClass::IllegalAccessError, klass->java_name());
  initialize_class(thread, *klass);
  if (klass->is_initialized()) publish(user.cells[index][PoolUse::New], klass);
  return klass;
}

Class* resolve_array_class(JavaThread& thread, Edition& user, int index) {
  return publish(user.cells[index][PoolUse::ArrayOf], array_class_of(thread, *resolve_class(thread, user, index)));
}

Ref* resolve_constant(JavaThread& thread, Edition& user, int index) {
  PoolCell& cell = user.cells[index];
  if (Ref* slot = read<Ref>(cell[PoolUse::Constant])) return slot;
  if (user.pool().tag(index) == PoolTag::Class)
    return publish(cell[PoolUse::Constant], resolve_class(thread, user, index)->mirror_slot);
  Ref* slot = nullptr;
  resolve_or_remember_failure(
      thread, user, &cell, [&] { slot = user.owner->keep(make_constant(thread, user, index)); },
      user.pool().tag(index) == PoolTag::Dynamic ? user.pool().member_name(index) : "");
  return publish(cell[PoolUse::Constant], slot);
}

Object* resolve_constant_object(JavaThread& thread, Edition& user, int index) {
  const PoolView& pool = user.pool();
  switch (pool.tag(index)) {
    case PoolTag::Integer: return new_box(thread, BasicType::Int, pool.int_at(index));
    case PoolTag::Float: return new_box(thread, BasicType::Float, pool.int_at(index));
    case PoolTag::Long: return new_box(thread, BasicType::Long, pool.long_at(index));
    case PoolTag::Double: return new_box(thread, BasicType::Double, pool.long_at(index));
    default: return decode(*resolve_constant(thread, user, index));
  }
}

uint32_t pack_field_access(const Field& field) {
  const uint32_t volatility = field.access.is_volatile() ? FieldAccess::kVolatile : 0;
  return field.offset << FieldAccess::kOffsetShift | volatility | static_cast<uint32_t>(field.type);
}

Field* resolve_field(JavaThread& thread, const MethodBody& user, int index, PoolUse use) {
  Field* field = field_at(&thread, user, index, use);
  if (field->is_static()) {
    initialize_class(thread, *field->holder);
    if (!field->holder->is_initialized()) return field;
  }
  const bool stores_final = is_store(use) && field->access.is_final();
  if (stores_final && !is_stored_only_by_initializers(*user.edition, index, field->is_static())) return field;
  user.edition->cells[index][use] = field->is_static() ? low_address(field) : pack_field_access(*field);
  return field;
}

CallLink* resolve_call(JavaThread& thread, const MethodBody& user, int bci) {
  const BytecodeCursor at(user.code.bytecode(), bci);
  Edition& edition = *user.edition;
  if (at.op() == Bytecode::invokedynamic)
    return resolve_dynamic_call(thread, edition, at.pool_index(), user.code.bytes + bci);
  CallLink* link = member_call_at(&thread, edition, at.pool_index(), use_of_invoke(at.op()));
  if (at.op() == Bytecode::invokestatic) {
    initialize_class(thread, *link->method->holder);
    if (link->method->holder->is_initialized()) publish(edition.cells[at.pool_index()][PoolUse::InvokeStatic], link);
  }
  return link;
}

void throw_receiver_mismatch(JavaThread& thread, const CallLink& link, Class& receiver) {
  if (link.is_special) {
    throw_formatted(thread, KnownClass::IllegalAccessError,
                    "Receiver class {} must be the current class or a subtype of interface {}", receiver.java_name(),
                    link.required_receiver->java_name());
  }
  throw_not_implemented(thread, receiver, *link.required_receiver);
}

Class* peek_class(Edition& user, int index) {
  PoolCell& cell = user.cells[index];
  if (auto* klass = read<Class>(cell[PoolUse::Class])) return klass;
  if (find_failure(user, &cell) != nullptr || !may_link_unchecked(*user.klass)) return nullptr;
  Class* klass = find_visible_class(*user.klass->loader, user.pool().class_name(index));
  return klass != nullptr && can_access_class(*user.klass, *klass) ? klass : nullptr;
}

Ref* peek_constant(Edition& user, int index) {
  if (user.pool().tag(index) != PoolTag::Class) return read<Ref>(user.cells[index][PoolUse::Constant]);
  const Class* klass = peek_class(user, index);
  return klass != nullptr ? klass->mirror_slot : nullptr;
}

Field* peek_field(const MethodBody& user, int index, PoolUse use) { return field_at(nullptr, user, index, use); }

CallLink* peek_call(const MethodBody& user, int bci) {
  const BytecodeCursor at(user.code.bytecode(), bci);
  Edition& edition = *user.edition;
  if (at.op() != Bytecode::invokedynamic)
    return member_call_at(nullptr, edition, at.pool_index(), use_of_invoke(at.op()));
  return find_dynamic_call(edition.cells[at.pool_index()][PoolUse::InvokeDynamic], user.code.bytes + bci);
}

}  // namespace minispot
