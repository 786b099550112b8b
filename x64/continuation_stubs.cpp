#include "x64/continuation_stubs.h"

#include "runtime/continuations/continuations.h"
#include "runtime/continuations/stack_chunk.h"
#include "x64/macro_assembler.h"

namespace minispot {
namespace {

class ContinuationStubs : public MacroAssembler {
 public:
  void generate(Method& first_method) {
    Label thaw;
    Label done;
    mount(done);
    cmp(member(offsetof(ContinuationEntry, gap)), 0);
    jne(thaw);
    mov(argument_register(0).cvt32(), member(offsetof(ContinuationEntry, continuation)));
    xor_(argument_register(1).cvt32(), argument_register(1).cvt32());
    load_address(kMethod, &first_method);
    const uint32_t returned = call_watched_method();
    cmp(member(offsetof(ContinuationEntry, gap)), 0);
    jne(thaw);

    const uint32_t leaving = offset();
    lea(rsp, ptr[rbp - kEntrySize]);
    mov(c_argument_register(0), kThread);
    call_leaf(unmount_continuation);
    L(done);
    leave();
    return_or_throw();

    L(thaw);
    thaw_and_return();

    const CodeAddress code = install("continuation entry", BlobKind::ContinuationEntry);
    address_of(Stub::ReturnToEntry) = code + returned;
    address_of(Stub::LeaveContinuation) = code + leaving;
    address_of(Stub::EnterContinuation) = code;
  }

 private:
  static constexpr int kEntrySize = sizeof(ContinuationEntry);

  Xbyak::Address member(size_t offset) const { return dword[rbp - kEntrySize + offset]; }

  // The arguments are (Continuation, boolean isContinue, boolean isVirtualThread).
  void mount(const Label& not_mounted) {
    poll_at_entry(nullptr, 0);
    enter_frame(kEntrySize);
    mov(member(offsetof(ContinuationEntry, continuation)), argument_register(0).cvt32());
    mov(member(offsetof(ContinuationEntry, is_virtual_thread)), argument_register(2).cvt32());
    mov(member(offsetof(ContinuationEntry, gap)), 0);
    call_runtime(mount_continuation, {rbp});
    cmp(thread_pending_exception(), 0);
    jne(not_mounted);
    static_assert(kStaysSuspended == static_cast<uint64_t>(-1));
    cmp(kResult, -1);
    je(not_mounted);
  }

  void thaw_and_return() {
    // These survive a call of C.
    const Reg64 result = rbx;
    const Reg64 float_result = r12;
    const Reg64 link = r13;
    mov(result, kResult);
    movq(float_result, xmm0);
    mov(kScratch.cvt32(), member(offsetof(ContinuationEntry, gap)));
    lea(link, ptr[rbp - kEntrySize - kFrameLinkSize]);
    sub(link, kScratch);
    mov(rsp, link);
    and_(rsp, -kStackAlignment);
    lea(c_argument_register(0), ptr[rbp - kEntrySize]);
    call_leaf(thaw_frames);
    mov(kResult, result);
    movq(xmm0, float_result);
    mov(rsp, link);
    pop(rbp);
    return_or_throw();
  }

  void return_or_throw() {
    cmp(thread_pending_exception(), 0);
    jump_to(Cc::NotEqual, address_of(Stub::ThrowPending));
    ret();
  }
};

}  // namespace

void generate_continuation_stubs(Method& enter) { ContinuationStubs().generate(enter); }

}  // namespace minispot
