// The entry of an interpreted method: checks the stack, builds the frame, counts the call and starts to dispatch.
// Locals other than the arguments are left as they are: the reference maps know that they are unset.
#include <bit>
#include <climits>

#include "interp/assembler.h"
#include "interp/entries.h"
#include "interp/stub_cache.h"
#include "runtime/classes/method.h"
#include "runtime/code/frame_layout.h"
#include "runtime/code/profile.h"
#include "runtime/debugging/debugger.h"

namespace minispot::interp {
namespace {

// Rounded up, so that few entries are needed.
uint32_t stack_needed_by(const Method& method) {
  const CodeInfo& code = method.body().code;
  const uint32_t size = InterpreterFrame::size_for(code.max_locals, 0, code.max_stack);
  return align_up(size, kUncheckedFrameBytes);
}

class BytecodeEntry : public Assembler {
 public:
  CodeAddress generate(const Method& method) {
    poll_at_entry(nullptr, static_cast<int>(stack_needed_by(method)));
    push_frame_header();
    mov(kInstruction, qword[kBody + offsetof(MethodBody, code.bytes)]);
    reserve_locals();
    store_arguments(method.signature.arguments());
    if (debugging.is_prepared) {
      test_watched(Watched::kCalls);
      jump_to(Cc::NotEqual, shared_code.start_watched_method);
    }
    if (counts_heat()) count_invocation();
    if (method.is_synchronized()) {
      jump_to(shared_code.start_method);
    } else {
      dispatch(Top::Empty, 0);
    }
    return install_code("interpreter: method entry");
  }

 private:
  void reserve_locals() {
    const Reg64 size = rax;
    movzx(size.cvt32(), word[kBody + offsetof(MethodBody, code.max_locals)]);
    shl(size.cvt32(), std::countr_zero<unsigned>(kSlotSize));
    sub(rsp, size);
  }

  void count_invocation() {
    const Reg64 temp = rax;
    count_heat(kBody, temp, offsetof(HeatCounters, invocations), shared_code.invocations_overflowed);
  }
};

IN_IMAGE StubCache bytecode_entries;

}  // namespace

CodeAddress bytecode_entry_for(const Method& method) {
  StubKey key;
  const uint32_t steps = stack_needed_by(method) / kUncheckedFrameBytes;
  key.add(steps).add(steps >> CHAR_BIT).add(method.is_synchronized());
  key.add_moved_arguments(method.signature);
  return bytecode_entries.find_or_generate(key, [&] { return BytecodeEntry().generate(method); });
}

}  // namespace minispot::interp
