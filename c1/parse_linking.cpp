// What an instruction does first if its operand is not resolved, or its class not initialized.
//
// It reads its pool cell when it runs, and calls the runtime if that is still empty. So code is never patched, and
// never thrown away for a class that was loaded late.
#include "c1/parser.h"
#include "runtime/classes/instruction_linking.h"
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
  Block* tested = lir_.current();
  Block* linked = nullptr;
  Value fresh = nullptr;
  rarely(fold_.is_zero(word), [&] {
    fresh = call_runtime(link_instruction, Type::Int, {fold_.metadata(&body_), fold_.int_constant(at_.bci())});
    linked = lir_.current();
  });
  Value phi = lir_.phi(lir_.current(), Type::Int);
  lir_.set_phi_input(phi, tested, word);
  lir_.set_phi_input(phi, linked, fresh);
  return phi;
}

// Also means "is being initialized by this thread".
void Parser::note_initialized(const Class& klass) { table_.add(initialized_key(klass), fold_.metadata(&klass)); }

void Parser::ensure_initialized(Class& klass) {
  if (klass.is_initialized() || table_.find(initialized_key(klass)) != nullptr) return;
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
