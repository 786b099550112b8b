// The templates that make arrays, and read and write them.
#include "interp/runtime.h"
#include "interp/templates.h"
#include "runtime/classes/class.h"
#include "x64/allocation.h"
#include "x64/profiling.h"
#include "x64/reference_access.h"
#include "x64/runtime_entries.h"
#include "x64/type_checks.h"

namespace minispot::interp {
namespace {

class ArrayTemplates : public Templates {
 public:
  void generate() {
    load(Bytecode::iaload);
    also_for(Bytecode::faload);
    load(Bytecode::aaload);
    load(Bytecode::laload);
    also_for(Bytecode::daload);
    for (Bytecode op : {Bytecode::baload, Bytecode::caload, Bytecode::saload}) load(op);
    store(Bytecode::iastore);
    also_for(Bytecode::fastore);
    store(Bytecode::lastore);
    also_for(Bytecode::dastore);
    store(Bytecode::castore);
    also_for(Bytecode::sastore);
    bastore();
    aastore();
    define(Bytecode::arraylength, Top::Word, Top::Word, [&] {
      throw_if_null(kTop);
      mov(kTop32, dword[field(kTop, Array::kLengthOffset)]);
    });
    newarray();
    anewarray();
    define(Bytecode::multianewarray, Top::Empty, Top::Word, [&] { call_vm(new_multi_array, {rbp}); });
    install_templates("interpreter: arrays");
  }

 private:
  // With the array's Ref in kArray and the index in kIndex. Gives the element's address.
  Xbyak::RegExp checked_element(int element_size) {
    const Reg64 array = rsi;
    throw_if_null(kArray);
    decode(array, kArray);
    cmp(kIndex.cvt32(), dword[array + Array::kLengthOffset]);
    jump_to(Cc::AboveOrEqual, shared_code.throw_array_index);  // Unsigned, so a negative index fails too.
    return array + kIndex * element_size + Array::kElementsOffset;
  }

  // ..., array, index, value -> ..., value
  Xbyak::RegExp element_to_store(BasicType type) {
    pop(kIndex);
    pop(kArray);
    return checked_element(size_of(type));
  }

  // ..., array, index -> ..., value
  void load(Bytecode op) {
    const BasicType type = element_type_of(op);
    define(op, Top::Word, top_for(type), [&] {
      mov(kIndex.cvt32(), kTop32);
      pop(kArray);
      load_top(type, checked_element(size_of(type)));
    });
  }

  void store(Bytecode op) {
    const BasicType type = element_type_of(op);
    define(op, top_for(type), Top::Empty, [&] { store_as(type, element_to_store(type), kTop); });
  }

  void load_element_class(const Reg64& destination) {
    load_class(destination, kArray);
    mov(destination, qword[destination + offsetof(Class, element)]);
  }

  // It also serves arrays of booleans, which keep only the lowest bit.
  void bastore() {
    const Reg64 element_class = rdi;
    const Reg32 lowest_bit = r8d;
    define(Bytecode::bastore, Top::Word, Top::Empty, [&] {
      const Xbyak::RegExp element = element_to_store(BasicType::Byte);
      mov(lowest_bit, kTop32);
      and_(lowest_bit, 1);
      load_element_class(element_class);
      cmp(byte[element_class + offsetof(Class, type)], static_cast<int>(BasicType::Boolean));
      cmove(kTop32, lowest_bit);
      mov(byte[element], kTop.cvt8());
    });
  }

  void aastore() {
    const Reg64 element_class = rdi;
    const Reg64 value_class = r8;
    const Reg64 site = r8;
    Label checked;
    begin(Bytecode::aastore, Top::Word);
    const Xbyak::RegExp element = element_to_store(BasicType::Reference);
    if_profiling(site, [&] { profile_type(*this, site, kTop); });
    test(kTop32, kTop32);
    jz(checked);
    load_element_class(element_class);
    load_class(value_class, kTop);
    jump_unless_subtype(*this, value_class, element_class,
                        slow_path([this] { call_vm(entries::throw_array_store, {kTop}); }));
    L(checked);
    store_reference(*this, element, kTop32);
    next(Top::Empty);
  }

  // ..., length -> ..., array
  void newarray() {
    const Reg64 element_type = rcx;
    const Reg64 array_class = rsi;
    const Reg32 length = edx;
    Label slow;
    begin(Bytecode::newarray, Top::Word);
    mov(length, kTop32);
    movzx(element_type.cvt32(), byte_operand());
    mov(array_class.cvt32(), dword[absolute(shared_code.primitive_array_classes) + element_type * sizeof(uint32_t)]);
    test(array_class, array_class);
    jz(slow);
    allocate_array(*this, kTop, array_class, length, slow);
    next(Top::Word);
    L(slow);
    call_vm(new_primitive_array, {rbp, length});
    next(Top::Word);
  }

  // ..., length -> ..., array
  void anewarray() {
    const Reg64 array_class = rsi;
    const Reg32 length = edx;
    Label slow;
    begin(Bytecode::anewarray, Top::Word);
    load_resolved_cell(array_class, PoolUse::ArrayOf, Top::Word);
    mov(length, kTop32);
    allocate_array(*this, kTop, array_class, length, slow);
    next(Top::Word);
    L(slow);
    call_vm(entries::new_array, {array_class, length});
    next(Top::Word);
  }
};

}  // namespace

void generate_array_templates() { ArrayTemplates().generate(); }

}  // namespace minispot::interp
