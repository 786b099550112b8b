#include "x64/crash_report.h"

#include <execinfo.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <setjmp.h>
#include <unistd.h>

#include <atomic>
#include <cstring>

#include "base/crash_reason.h"
#include "base/passing_files.h"
#include "base/print.h"
#include "base/user_commands.h"
#include "runtime/classes/method.h"
#include "runtime/code/interpreter_frame.h"
#include "runtime/code/perf_map.h"
#include "runtime/code/stack_walk.h"
#include "runtime/hooks.h"
#include "runtime/threads/java_thread.h"
#include "x64/disassembler.h"
#include "x64/native_symbols.h"

namespace minispot {
namespace {

constexpr int kMaxFrames = 48;
constexpr unsigned kTimeLimitSeconds = 30;

std::atomic<pid_t> reporting_thread = 0;
sigjmp_buf next_part;

int error_file = -1;

template <typename... Args>
void say(fmt::format_string<Args...> format, Args&&... arguments) {
  const std::string text = fmt::vformat(format, fmt::make_format_args(arguments...));
  print_to(stderr, "{}", text);
  if (error_file >= 0) dprintf(error_file, "%s", text.c_str());
}

struct Crash {
  const siginfo_t& info;
  const mcontext_t& machine;

  CodeAddress pc() const { return reinterpret_cast<CodeAddress>(machine.gregs[REG_RIP]); }
  std::byte* fp() const { return reinterpret_cast<std::byte*>(machine.gregs[REG_RBP]); }
  std::byte* sp() const { return reinterpret_cast<std::byte*>(machine.gregs[REG_RSP]); }
  bool is_failed_check() const { return info.si_signo == SIGABRT; }
  bool is_stack_overflow() const {
    constexpr ptrdiff_t kLargeFrame = 64 * kKiB;
    return info.si_signo == SIGSEGV && std::abs(static_cast<std::byte*>(info.si_addr) - sp()) < kLargeFrame;
  }
};

void open_error_file(const Crash& /*crash*/) {
  if (flags.ErrorFile.empty()) return;
  const std::string path = with_process_id(flags.ErrorFile);
  error_file = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (error_file < 0) return say("\nThe report cannot be written to {}: {}\n", path, std::strerror(errno));
  print_to(stderr, "\nThis report is also in {}\n", path);
  if (crash_reason != nullptr) dprintf(error_file, "minispot: %s\n", crash_reason.load());
}

void print_cause(const Crash& crash) {
  say("\nminispot has crashed: {}", strsignal(crash.info.si_signo));
  if (!crash.is_failed_check()) {
    say(" at pc {}, address {}", static_cast<const void*>(crash.pc()), crash.info.si_addr);
  }
  if (crash.is_stack_overflow()) say(", where the thread's stack ends");
  if (const CodeBlob* blob = find_blob(crash.pc())) {
    say(", in {} +{:#x}", describe(*blob), blob->offset_of(crash.pc()));
  }
  say("\n");
}

void print_registers(const Crash& crash) {
  struct Register {
    const char* name;
    int index;
  };
  constexpr Register kRegisters[] = {
      {"rax", REG_RAX}, {"rcx", REG_RCX}, {"rdx", REG_RDX}, {"rbx", REG_RBX}, {"rsp", REG_RSP}, {"rbp", REG_RBP},
      {"rsi", REG_RSI}, {"rdi", REG_RDI}, {"r8", REG_R8},   {"r9", REG_R9},   {"r10", REG_R10}, {"r11", REG_R11},
      {"r12", REG_R12}, {"r13", REG_R13}, {"r14", REG_R14}, {"r15", REG_R15},
  };
  constexpr int kPerLine = 4;
  if (crash.is_failed_check()) return;
  int count = 0;
  for (auto [name, index] : kRegisters) {
    say("  {:>3} {:16x}", name, static_cast<uint64_t>(crash.machine.gregs[index]));
    if (++count % kPerLine == 0) say("\n");
  }
}

void print_code(const Crash& crash) {
  if (const CodeBlob* blob = find_blob(crash.pc())) say("{}", disassemble_around(*blob, crash.pc()));
}

void print_java_frame(const MethodBody& body, int bci, std::string_view tier) {
  say("  at {} (line {}, bci {}, {})\n", body.method->log_name(), body.line_at(bci), bci, tier);
}

// Generated code has no exit frame, so its walk starts from the registers.
Frame newest_walkable_frame(const Crash& crash, const JavaThread& thread) {
  if (thread.exit_frame != nullptr) return Frame::newest(thread);
  std::byte* fp = crash.fp();
  const CodeBlob* blob = find_blob(crash.pc());
  if (blob != nullptr && blob->kind == BlobKind::Interpreter) {
    const InterpreterFrame frame(fp);
    print_java_frame(frame.body(), frame.bci(), "interpreted, as of its last call");
  }
  if (blob != nullptr && blob->kind == BlobKind::Compiled) {
    const auto& code = static_cast<const CompiledMethod&>(*blob);
    say("  in {} or what it inlines (tier {})\n", code.body->method->log_name(), code.level);
  }
  // A leaf may have no frame, and then its return address is on top.
  const bool may_be_leaf = blob != nullptr && blob->kind != BlobKind::Interpreter;
  if (may_be_leaf && find_blob(*reinterpret_cast<void**>(crash.sp())) != nullptr) {
    return Frame::suspended_at(fp, crash.sp() + kWordSize);
  }
  const AddressRange stack{thread.stack_end, thread.stack_base - thread.stack_end};
  for (std::byte* callee = nullptr; stack.contains(fp) && fp > callee;) {
    callee = std::exchange(fp, *reinterpret_cast<std::byte**>(fp));
    const bool returns_to_java = find_blob(*reinterpret_cast<void**>(callee + kReturnAddressOffset)) != nullptr;
    if (returns_to_java) return Frame::suspended_at(fp, callee + kFrameLinkSize);
  }
  return {};
}

void print_java_stack(const Crash& crash) {
  const JavaThread* thread = JavaThread::current();
  if (thread == nullptr) return;
  say("Java stack:\n");
  JavaFrames frames(newest_walkable_frame(crash, *thread));
  for (int count = 0; !frames.done() && count < kMaxFrames; frames.next(), count++) {
    const Frame& frame = frames.physical_frame();
    const bool is_compiled = frame.kind() == FrameKind::Compiled;
    print_java_frame(frames.body(), frames.bci(),
                     is_compiled ? fmt::format("tier {}", frame.compiled_method().level) : "interpreted");
  }
}

void print_native_stack(const Crash& crash) {
  if (find_blob(crash.pc()) != nullptr) return;
  say("Native stack:\n");
  void* pcs[kMaxFrames];
  std::span<void*> stack(pcs, backtrace(pcs, kMaxFrames));
  auto interrupted = std::find(stack.begin(), stack.end(), crash.pc());
  if (interrupted != stack.end()) stack = {interrupted, stack.end()};
  if (crash.pc() == nullptr) {
    // A call through null: the unwinder cannot get past it, but its return address is on top.
    pcs[0] = *reinterpret_cast<void**>(crash.sp());
    stack = {pcs, 1};
  }
  // A return address may already belong to the next line.
  for (void*& pc : stack) {
    if (pc != crash.pc()) pc = static_cast<char*>(pc) - 1;
  }
  for (const std::string& line : describe_native_code(stack)) say("  at {}\n", line);
}

void print_damage(const Crash& /*crash*/) {
  if (hooks.find_damaged_file != nullptr) say("{}", hooks.find_damaged_file());
}

void remove_files(const Crash& /*crash*/) { remove_passing_files(); }

void run_error_commands(const Crash& /*crash*/) {
  if (flags.OnError.empty()) return;
  alarm(0);  // One of them may be a debugger.
  run_user_commands(flags.OnError);
}

}  // namespace

void report_crash(const siginfo_t& info, const mcontext_t& machine) {
  pid_t first = 0;
  if (!reporting_thread.compare_exchange_strong(first, gettid())) {
    if (first == gettid()) siglongjmp(next_part, 1);
    for (;;) pause();
  }
  // The crash may have left a lock held that the report needs.
  alarm(kTimeLimitSeconds);
  const Crash crash{info, machine};
  constexpr void (*kParts[])(const Crash&) = {open_error_file, print_cause,        print_registers,
                                              print_code,      print_native_stack, print_java_stack,
                                              print_damage,    remove_files,       run_error_commands};
  static size_t part;  // A local would not survive the jump.
  for (; part < std::size(kParts); part++) {
    if (sigsetjmp(next_part, 1) == 0) kParts[part](crash);
  }
}

}  // namespace minispot
