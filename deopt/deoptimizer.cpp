#include "deopt/deoptimizer.h"

#include <vector>

#include "base/arena.h"
#include "classfile/bytecodes.h"
#include "classfile/descriptor.h"
#include "deopt/deopt_event.h"
#include "deopt/rematerializer.h"
#include "interp/interpreter.h"
#include "runtime/classes/class.h"
#include "runtime/code/frame.h"
#include "runtime/code/interpreter_frame.h"
#include "runtime/code/profile.h"
#include "runtime/code/stub_table.h"
#include "runtime/code/unwind.h"
#include "runtime/exceptions.h"
#include "runtime/threads/java_thread.h"
#include "runtime/threads/thread_requests.h"

namespace minispot {
namespace {

BasicType result_of_invoke(const DebugScope& scope) {
  const BytecodeCursor invoke(scope.body->code.bytecode(), scope.bci);
  GUARANTEE(is_invoke(invoke.op()));
  return return_type(scope.body->pool().member_descriptor(invoke.pool_index()));
}

CodeAddress pc_after_invoke(const DebugScope& scope) { return interpreter_return_pc(result_of_invoke(scope)); }

// Each rbp stays aligned, as it would be after a real call: OSR code relies on that.
size_t frame_size(const DebugScope& scope) {
  const int size =
      InterpreterFrame::size_for(InterpreterFrame::local_count_of(*scope.body), static_cast<int>(scope.monitors.size()),
                                 static_cast<int>(scope.stack.size()));
  return align_up(size, kStackAlignment);
}

// The outermost frame's link to its caller is on the stack already.
size_t size_of_frames(std::span<const DebugScope> scopes) {
  size_t size = (scopes.size() - 1) * kFrameLinkSize;
  for (const DebugScope& scope : scopes) size += frame_size(scope);
  return size;
}

class Deoptimizer {
 public:
  explicit Deoptimizer(JavaThread& thread)
      : thread_(thread),
        handles_(thread),
        frame_(Frame::newest(thread).caller()),
        site_(frame_.unpack_site(arena_)),
        values_(thread, frame_, site_),
        exception_(handles_.keep(take_pending_exception(thread))),
        reference_result_(handles_.keep(has_reference_result() ? decode(saved_result()) : nullptr)) {
    GUARANTEE(site_.resume != Resume::Never);
  }

  Resumption run() {
    record_lost_bet();
    try {
      values_.rematerialize(reference_result_);
    } catch (const JavaException&) {
      return abandon_frame();
    }
    values_.relock();
    report_deoptimization(frame_, site_, values_, reason());
    return build_frames();
  }

 private:
  const DebugScope& innermost() const { return site_.scopes.back(); }
  uint64_t saved_result() const { return (*frame_.registers())[kResultGpr]; }

  bool has_reference_result() const {
    return !exception_ && site_.resume == Resume::AfterCall && result_of_invoke(innermost()) == BasicType::Reference;
  }

  std::string_view reason() const {
    if (site_.reason != TrapReason::None) return name_of(site_.reason);
    if (frame_.compiled_method().state == CodeState::Invalid) return "invalidated";
    if (frame_.is_opened()) return "opened";
    return name_of(exception_ ? TrapReason::UnhandledException : TrapReason::None);
  }

  void record_lost_bet() {
    if (site_.reason == TrapReason::None) return;
    // The method that found it out has other callers, which may keep their bets.
    const DebugScope& loser = site_.reason == TrapReason::CallersClass ? site_.scopes.front() : innermost();
    record_trap(*loser.body, loser.bci, site_.reason);
    discard_after_trap(frame_.compiled_method(), site_.reason);
  }

  // Without its objects the frame cannot go on, not even in a handler. The pending error is thrown in its caller.
  Resumption abandon_frame() {
    release_locks(thread_, frame_);
    return {.pc = address_of(Stub::ThrowPending),
            .fp = frame_.slot<std::byte*>(kCallerFpOffset),
            .sp = frame_.fp() + kReturnAddressOffset};
  }

  // The outermost frame takes over the compiled frame's rbp, and with it the link to the caller.
  Resumption build_frames() {
    const size_t size = size_of_frames(site_.scopes);
    thread_.deoptimized_frames.assign(size, std::byte{0});
    std::byte* const sp = frame_.fp() - size;
    auto in_buffer = [&](std::byte* address) { return thread_.deoptimized_frames.data() + (address - sp); };

    std::byte* fp = frame_.fp();
    for (const DebugScope& scope : site_.scopes) {
      fill_frame(InterpreterFrame(in_buffer(fp)), scope, fp);
      if (&scope == &innermost()) break;
      std::byte* callee_fp = fp - frame_size(scope) - kFrameLinkSize;
      *reinterpret_cast<std::byte**>(in_buffer(callee_fp + kCallerFpOffset)) = fp;
      *reinterpret_cast<CodeAddress*>(in_buffer(callee_fp + kReturnAddressOffset)) = pc_after_invoke(scope);
      fp = callee_fp;
    }
    return {
        .pc = resume_pc(),
        .fp = fp,
        .sp = sp,
        .result = result(),
        .float_result = frame_.registers()->xmms[0].lanes[0],
        .frames = thread_.deoptimized_frames.data(),
        .frames_size = size,
    };
  }

  void fill_frame(InterpreterFrame frame, const DebugScope& scope, std::byte* final_fp) const {
    const int monitor_count = static_cast<int>(scope.monitors.size());
    const int stack_depth = static_cast<int>(scope.stack.size());
    frame.initialize(*scope.body, scope.bci, monitor_count, stack_depth, final_fp);
    for (int i = 0; i < scope.body->code.max_locals; i++) frame.local(i) = values_.read_local(scope, i);
    for (int i = 0; i < monitor_count; i++) frame.monitor(i) = values_.read(scope.monitors[i].object);
    for (int i = 0; i < stack_depth; i++) frame.stack(i) = values_.read(scope.stack[i]);
  }

  CodeAddress resume_pc() const {
    if (exception_) return interpreter_throw_pc();
    return site_.resume == Resume::AfterCall ? pc_after_invoke(innermost()) : interpreter_reexecute_pc();
  }

  uint64_t result() const {
    if (exception_) return encode(exception_.get());
    return has_reference_result() ? encode(reference_result_.get()) : saved_result();
  }

  JavaThread& thread_;
  HandleScope handles_;
  Arena arena_;
  const Frame frame_;
  const DebugSite site_;
  Rematerializer values_;
  const Handle<Object> exception_;
  const Handle<Object> reference_result_;
};

}  // namespace

const Resumption* deoptimize(JavaThread& thread) {
  thread_local Resumption next;  // The trap stub reads it after all C++ frames have returned.
  const SuspensionBar bar(&thread);
  thread.is_deoptimizing = true;
  next = Deoptimizer(thread).run();
  thread.is_deoptimizing = false;
  return &next;
}

}  // namespace minispot
