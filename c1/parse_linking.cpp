// What an instruction does first if its operand is not resolved, or its class not initialized.
//
// It reads its pool cell when it runs, and calls the runtime if that is still empty. So code is never patched, and
// never thrown away for a class that was loaded late.
//
// Portable code runs before anything that it names is resolved, and in a run whose classes may differ. So where it
// uses what the instruction was linked to in this run, it first does this:
//
//     if (!confirmed) confirm_link(instruction, expected class, &confirmed)
//
// That loads, initializes and throws just as the interpreter would, and throws the code away if it finds another class.
#include "c1/parser.h"
#include "c1/runtime.h"
#include "jit/portable_code.h"
#include "runtime/classes/instruction_linking.h"
#include "runtime/classes/resolution.h"
#include "x64/runtime_entries.h"

namespace minispot::c1 {
namespace {

using lir::Address;

Key initialized_key(const Class& klass) { return {.op = Op::CallRuntime, .first = &klass}; }

}  // namespace

Value Parser::linked_word(PoolUse use) {
  return link_if_zero(lir_.load(BasicType::Int, Address::absolute(&body_.edition->cells[at_.pool_index()][use])));
}

Value Parser::link_if_zero(Value word) {
  return replace_rarely(word, fold_.is_zero(word), [&] {
    return call_runtime(link_instruction, Type::Int, {fold_.metadata(&body_), fold_.int_constant(at_.bci())});
  });
}

Value Parser::replace_rarely(Value usual, Value test, FunctionRef<Value()> replace) {
  Block* tested = lir_.current();
  Block* replaced = nullptr;
  Value other = nullptr;
  rarely(test, [&] {
    other = replace();
    replaced = lir_.current();
  });
  Value phi = lir_.phi(lir_.current(), usual->type);
  lir_.set_phi_input(phi, tested, usual);
  lir_.set_phi_input(phi, replaced, other);
  return phi;
}

// For a type test or a handler. Portable code reads the cell, which costs no more than a confirmation.
Class* Parser::peek_tested_class(int index) const {
  return compilation_.is_portable() ? nullptr : peek_class(*body_.edition, index);
}

// Whether the code may take the instruction's class to be `operand`. Linking it also initializes `initialized`, if any.
bool Parser::may_rely_on(Class& operand, Class* initialized) {
  if (!compilation_.is_portable()) return true;
  if (!operand.has_fixed_address()) return false;
  const Key key{.op = Op::CallRuntime,
                .variant = static_cast<uint8_t>(at_.op()),
                .first = &body_.edition->cells[at_.pool_index()]};
  if (table_.find(key) != nullptr) return true;
  const bool* confirmed = compilation_.request.portable->next_confirmation++;
  rarely(fold_.is_zero(lir_.load(BasicType::Boolean, Address::absolute(confirmed))), [&] {
    call_runtime(
        confirm_link, Type::Void,
        {fold_.metadata(&body_), fold_.int_constant(at_.bci()), fold_.metadata(&operand), fold_.metadata(confirmed)});
  });
  table_.add(key, fold_.metadata(&operand));
  if (initialized != nullptr) note_initialized(*initialized);
  return true;
}

// The named class decides the member, since its address stands for its supertypes too.
bool Parser::may_rely_on_member(Class& holder, bool is_static) {
  if (!compilation_.is_portable()) return true;
  const Class& user = *method_.holder;
  Class* named = peek_class(*body_.edition, body_.pool().member_class_index(at_.pool_index()));
  if (named == nullptr) return false;
  // Such linking can neither fail nor be noticed.
  const bool stays_in_class = named == &user && &holder == &user;
  const bool stays_in_image = user.placement == Placement::InBootImage && named->placement == Placement::InBootImage &&
                              &user.module() == &named->module();
  return stays_in_class || stays_in_image || may_rely_on(*named, is_static ? &holder : nullptr);
}

Value Parser::mirror_of(const Class& klass) {
  return compilation_.is_portable() ? load_root(Address::absolute(&klass.mirror_slot))
                                    : fold_.object(klass.mirror_slot);
}

// Also means "is being initialized by this thread".
void Parser::note_initialized(const Class& klass) { table_.add(initialized_key(klass), fold_.metadata(&klass)); }

void Parser::ensure_initialized(Class& klass) {
  if ((klass.is_initialized() && !compilation_.is_portable()) || table_.find(initialized_key(klass)) != nullptr) return;
  Value state = lir_.load(BasicType::Byte, Address::absolute(&klass.state));
  Value done = fold_.int_constant(static_cast<int>(ClassState::Initialized));
  rarely(fold_.compare(Condition::NotEqual, state, done), [&] {
    // A static initializer may run long, and should not pay for a call at each access.
    Value initializer = lir_.load(BasicType::Long, Address::absolute(&klass.initializer));
    rarely(fold_.compare(Condition::NotEqual, initializer, lir_.thread()),
           [&] { call_runtime(entries::initialize_class, Type::Void, {fold_.metadata(&klass)}); });
  });
  note_initialized(klass);
}

}  // namespace minispot::c1
