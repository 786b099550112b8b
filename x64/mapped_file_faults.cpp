#include "x64/mapped_file_faults.h"

#include "runtime/code/code_cache.h"
#include "runtime/memory/mapped_memory.h"
#include "runtime/threads/thread_requests.h"
#include "x64/memory_instruction.h"

namespace minispot {
namespace {

// By a register's number in instructions.
constexpr int kSavedRegisters[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                                   REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};

// As if the instruction that faulted had been a call of `function`.
void divert_to(void (*function)(), mcontext_t& machine) {
  constexpr greg_t kFrameAlignment = 16;
  machine.gregs[REG_RSP] = (machine.gregs[REG_RSP] & -kFrameAlignment) - static_cast<greg_t>(sizeof(void*));
  machine.gregs[REG_RIP] = reinterpret_cast<greg_t>(function);
}

// A load gives zero, since compiled code relies on the range of its type, perhaps to index an array without a check.
void skip_access(mcontext_t& machine) {
  const MemoryInstruction access = decode_memory_instruction(reinterpret_cast<const uint8_t*>(machine.gregs[REG_RIP]));
  if (access.loaded_register) machine.gregs[kSavedRegisters[*access.loaded_register]] = 0;
  machine.gregs[REG_RIP] += access.length;
}

}  // namespace

// In assembly, so that it has no frame, and the signal's handler can send it to its other exit.
extern "C" [[gnu::visibility("hidden")]] const char few_bytes_access[], few_bytes_failure[];
[[gnu::naked, gnu::noinline]] int64_t try_to_copy_few_bytes(void* /*to*/, const void* /*from*/, size_t /*size*/) {
  asm(R"(
    mov $-1, %eax
    bzhi %edx, %eax, %eax
    kmovd %eax, %k1
  few_bytes_access:
    vmovdqu8 (%rsi), %ymm16{%k1}{z}
    vmovdqu8 %ymm16, (%rdi){%k1}
    xor %eax, %eax
    ret
  few_bytes_failure:
    mov $-1, %rax
    ret
  )");
}

bool continue_after_file_fault(const siginfo_t& info, mcontext_t& machine) {
  if (info.si_signo != SIGBUS || info.si_code != BUS_ADRERR) return false;
  const auto* pc = reinterpret_cast<const char*>(machine.gregs[REG_RIP]);
  if (pc >= few_bytes_access && pc < few_bytes_failure) {
    machine.gregs[REG_RIP] = reinterpret_cast<greg_t>(few_bytes_failure);
    return true;
  }
  if (is_in_mapped_access()) {
    divert_to(abandon_mapped_access, machine);
    return true;
  }
  JavaThread* thread = JavaThread::current();
  if (thread == nullptr || find_blob(pc) == nullptr) return false;
  skip_access(machine);
  request_fault_report(*thread);
  return true;
}

}  // namespace minispot
