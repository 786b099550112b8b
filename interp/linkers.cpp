// The entries that only pass a call on, or refuse it. A linker leaves the arguments where they are and jumps, so it
// has no frame; the callee never sees a trailing MemberName, since the caller pops the arguments.
#include "interp/assembler.h"
#include "interp/entries.h"
#include "interp/stub_cache.h"
#include "runtime/classes/dispatch.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/method.h"
#include "x64/dispatch.h"
#include "x64/runtime_entries.h"

namespace minispot::interp {
namespace {

constexpr Reg64 kLinkerReceiver = argument_register(0);
constexpr Reg64 kMemberName = to_register(Gpr::Rax);

Location last_argument_of(const Method& method) {
  Location last{};
  for_each_argument(method, [&](BasicType /*type*/, Location location) { last = location; });
  return last;
}

void refuse_call(JavaThread& thread, Method& method, Ref receiver) {
  throw_uncallable(thread, method, method.is_static() ? nullptr : decode(receiver)->klass());
}

class Linker : public Assembler {
 public:
  CodeAddress generate(MethodKind kind, Location member_name) {
    if (kind == MethodKind::InvokeBasic) {
      mov(kMemberName.cvt32(), dword[field(kLinkerReceiver, known_fields.MethodHandle_form)]);
      mov(kMemberName.cvt32(), dword[field(kMemberName, known_fields.LambdaForm_vmentry)]);
    } else {
      load_member_name(member_name);
      if (kind != MethodKind::LinkToStatic && kind != MethodKind::LinkToNative) check_receiver();
    }
    select_target(kind);
    jump_to_method();
    return install_code("method handle linker", BlobKind::Stub);
  }

  CodeAddress generate_thrower() {
    enter_frame(0);
    call_runtime(refuse_call, {kMethod, kLinkerReceiver});
    return install_code("uncallable method", BlobKind::Stub);
  }

 private:
  void load_member_name(Location location) {
    if (location.is_frame()) {
      const Xbyak::RegExp stack_arguments = rsp + kWordSize;  // above the return address
      mov(kMemberName.cvt32(), dword[stack_arguments + outgoing_offset(location)]);
    } else {
      mov(kMemberName, to_register(location.gpr()));
    }
  }

  void check_receiver() {
    test(kLinkerReceiver, kLinkerReceiver);
    jz(slow_path([this] {
      enter_frame(0);
      call_runtime(entries::throw_null_pointer);
    }));
  }

  void select_target(MethodKind kind) {
    if (kind == MethodKind::LinkToNative) {
      return mov(kMethod, qword[field(kMemberName, known_fields.NativeEntryPoint_downcallStubAddress)]);
    }
    if (kind != MethodKind::LinkToVirtual && kind != MethodKind::LinkToInterface) {
      mov(kMethod.cvt32(), dword[field(kMemberName, known_fields.MemberName_method)]);
      mov(kMethod.cvt32(), dword[field(kMethod, known_fields.ResolvedMethodName_vmtarget)]);
      return;
    }
    const Reg64 offset_or_selector = kSelector;
    mov(offset_or_selector.cvt32(), dword[field(kMemberName, known_fields.MemberName_vmindex)]);
    load_class(kMethod, kLinkerReceiver);
    if (kind == MethodKind::LinkToVirtual) {
      // A class's method may come from an interface. A Selector* is larger than any offset in a vtable.
      Label is_selector;
      cmp(offset_or_selector.cvt32(), kMetadataRange.start);
      jae(is_selector, T_SHORT);
      mov(kMethod, qword[kMethod + offset_or_selector]);
      jump_to_method();
      L(is_selector);
    }
    select_interface(*this, kMethod);
  }
};

IN_IMAGE StubCache linkers;

}  // namespace

CodeAddress linker_entry_for(const Method& method) {
  const Location member_name = method.kind == MethodKind::InvokeBasic ? Location{} : last_argument_of(method);
  const int register_or_slot = member_name.is_frame() ? member_name.number / kWordSize : member_name.number;
  StubKey key;
  key.add(method.kind).add(member_name.kind).add(register_or_slot);
  return linkers.find_or_generate(key, [&] { return Linker().generate(method.kind, member_name); });
}

CodeAddress throwing_entry() {
  return linkers.find_or_generate(StubKey().add(MethodKind::Thrower), [] { return Linker().generate_thrower(); });
}

}  // namespace minispot::interp
