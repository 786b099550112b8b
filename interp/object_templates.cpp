// The templates for fields, `new` and type tests.
//
// Bytecode is never rewritten, so a field's template branches on the field's type, the commonest types first.
#include "interp/templates.h"
#include "runtime/classes/class.h"
#include "x64/allocation.h"
#include "x64/profiling.h"
#include "x64/runtime_entries.h"
#include "x64/type_checks.h"

namespace minispot::interp {
namespace {

// The field that is accessed: the Ref of its object, its offset, and the low byte of a FieldAccess.
constexpr Reg64 kHolder = to_register(Gpr::Rsi);
constexpr Reg64 kOffset = to_register(Gpr::Rcx);
constexpr Reg64 kAccess = to_register(Gpr::Rdx);

// A set of the values of a FieldAccess's low five bits, which are all that `bt` looks at: these types, volatile or not.
constexpr uint32_t accesses_of(std::initializer_list<BasicType> types) {
  uint32_t plain = 0;
  for (BasicType type : types) plain |= 1U << static_cast<int>(type);
  return plain | plain << FieldAccess::kVolatile;
}

class ObjectTemplates : public Templates {
 public:
  void generate() {
    getfield();
    getstatic();
    putfield();
    putstatic();
    new_instance();
    checkcast();
    instance_of();
    install_templates("interpreter: objects");
  }

 private:
  // Runs the code of `emit`, which does not fall through, for a field of one of the types. It is given the first.
  void if_type_is(std::initializer_list<BasicType> types, FunctionRef<void(BasicType)> emit) {
    Label other_type;
    mov(kScratch.cvt32(), accesses_of(types));
    bt(kScratch.cvt32(), kAccess.cvt32());
    jnc(other_type, T_SHORT);
    emit(*types.begin());
    L(other_type);
  }

  void describe_instance_field(PoolUse use, Top live) {
    load_resolved_cell(kAccess, use, live);
    mov(kOffset.cvt32(), kAccess.cvt32());
    shr(kOffset.cvt32(), FieldAccess::kOffsetShift);
  }

  // Also leaves the Field* in `declaration`.
  void describe_static_field(PoolUse use, const Reg64& declaration) {
    load_resolved_cell(declaration, use, Top::Empty);
    mov(kHolder, qword[declaration + offsetof(Field, static_base)]);
    mov(kHolder.cvt32(), dword[kHolder]);
    mov(kOffset.cvt32(), dword[declaration + offsetof(Field, offset)]);
    movzx(kAccess.cvt32(), byte[declaration + offsetof(Field, type)]);
  }

  // On x86 a volatile load is a plain one.
  void load_field(const Reg64& holder) {
    auto load = [&](BasicType type) {
      load_top(type, field(holder, 0) + kOffset);
      next(top_for(type));
    };
    if_type_is({BasicType::Reference}, load);
    if_type_is({BasicType::Int, BasicType::Float}, load);
    if_type_is({BasicType::Boolean, BasicType::Byte}, load);
    if_type_is({BasicType::Long, BasicType::Double}, load);
    if_type_is({BasicType::Char}, load);
    load(BasicType::Short);
  }

  // ..., object -> ..., value
  void getfield() {
    begin(Bytecode::getfield, Top::Word);
    describe_instance_field(PoolUse::GetField, Top::Word);
    throw_if_null(kTop);
    load_field(kTop);
  }

  // ... -> ..., value
  void getstatic() {
    const Reg64 declaration = rdi;
    begin(Bytecode::getstatic, Top::Empty);
    describe_static_field(PoolUse::GetStatic, declaration);
    load_field(kHolder);
  }

  // Pops the value, and the object under it if there is one.
  void store_field(bool is_static) {
    const Xbyak::RegExp address = field(kHolder, 0) + kOffset;
    Label fence;
    auto store = [&](BasicType type) {
      pop_top(top_for(type));
      if (!is_static) {
        pop(kHolder);
        throw_if_null(kHolder);
      }
      if (type == BasicType::Boolean) and_(kTop32, 1);
      store_as(type, address, kTop);
      test(kAccess.cvt8(), FieldAccess::kVolatile);
      jnz(fence);
      next(Top::Empty);
    };
    if_type_is({BasicType::Int, BasicType::Float}, store);
    if_type_is({BasicType::Reference}, store);
    if_type_is({BasicType::Long, BasicType::Double}, store);
    if_type_is({BasicType::Boolean}, store);
    if_type_is({BasicType::Byte}, store);
    store(BasicType::Short);

    L(fence);
    full_fence();
    next(Top::Empty);
  }

  // ..., object, value -> ...
  void putfield() {
    begin(Bytecode::putfield, Top::Empty);
    describe_instance_field(PoolUse::PutField, Top::Empty);
    store_field(/*is_static=*/false);
  }

  // ..., value -> ...
  void putstatic() {
    const Reg64 declaration = rdi;
    Label described;
    begin(Bytecode::putstatic, Top::Empty);
    describe_static_field(PoolUse::PutStatic, declaration);
    test(byte[declaration + offsetof(Field, access)], AccessFlags::kVolatile);
    jz(described, T_SHORT);
    or_(kAccess.cvt32(), FieldAccess::kVolatile);
    L(described);
    store_field(/*is_static=*/true);
  }

  // ... -> ..., object
  void new_instance() {
    const Reg64 klass = rsi;
    Label slow;
    begin(Bytecode::new_, Top::Empty);
    load_resolved_cell(klass, PoolUse::New, Top::Empty);
    allocate_instance(*this, kTop, klass, slow);
    next(Top::Word);
    L(slow);
    call_vm(entries::new_instance, {klass});
    next(Top::Word);
  }

  // Tests the object in kTop against the instruction's class, which a null leaves unresolved.
  void test_type(const Reg64& wanted, const Label& is_null, const Label& is_no_instance) {
    const Reg64 site = rcx;
    const Reg64 actual = rdx;
    if_profiling(site, [&] { profile_type(*this, site, kTop); });
    test(kTop32, kTop32);
    jz(is_null);
    load_resolved_cell(wanted, PoolUse::Class, Top::Word);
    load_class(actual, kTop);
    jump_unless_subtype(*this, actual, wanted, is_no_instance);
  }

  // ..., object -> ..., object
  void checkcast() {
    const Reg64 wanted = rsi;
    Label passed;
    begin(Bytecode::checkcast, Top::Word);
    test_type(wanted, passed, slow_path([this, wanted] { call_vm(entries::throw_class_cast, {kTop, wanted}); }));
    L(passed);
    next(Top::Word);
  }

  // ..., object -> ..., 0 or 1
  void instance_of() {
    const Reg64 wanted = rsi;
    Label is_no_instance;
    begin(Bytecode:: instanceof, Top::Word);
    test_type(wanted, is_no_instance, is_no_instance);
    mov(kTop32, 1);
    next(Top::Word);
    L(is_no_instance);
    xor_(kTop32, kTop32);
    next(Top::Word);
  }
};

}  // namespace

void generate_object_templates() { ObjectTemplates().generate(); }

}  // namespace minispot::interp
