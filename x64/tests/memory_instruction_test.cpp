// The decoder against the assembler, over the forms of address and the instructions that a load can fold into.
#include "x64/memory_instruction.h"

#include <doctest/doctest.h>
#include <xbyak/xbyak.h>

#include <functional>
#include <vector>

namespace minispot {
namespace {

class Accesses : public Xbyak::CodeGenerator {
 public:
  Accesses() : CodeGenerator(Xbyak::DEFAULT_MAX_CODE_SIZE, Xbyak::DontSetProtectRWE) {}

  void check_all() {
    const std::vector<Xbyak::RegExp> addresses = {rax,
                                                  rbp,
                                                  rsp,
                                                  r12,
                                                  r13,
                                                  rcx + 8,
                                                  r9 + 4096,
                                                  rax + rbx,
                                                  r13 + r8 * 8 + 16,
                                                  rdx * 8 + 16,
                                                  rsi + rdi * 2 + 100'000};
    for (const Xbyak::RegExp& at : addresses) {
      check_loads(at);
      check_stores(at);
      check_integer_operations(at);
      check_floating_operations(at);
    }
  }

 private:
  void check(const std::function<void()>& emit, std::optional<int> loaded = std::nullopt) {
    reset();
    emit();
    const MemoryInstruction decoded = decode_memory_instruction(getCode());
    CHECK(decoded.length == static_cast<int>(getSize()));
    CHECK((decoded.loaded_register == loaded));
  }

  void check_loads(const Xbyak::RegExp& at) {
    check([&] { mov(ecx, dword[at]); }, 1);
    check([&] { mov(r10, qword[at]); }, 10);
    check([&] { movsxd(rdi, dword[at]); }, 7);
    check([&] { movzx(r14d, byte[at]); }, 14);
    check([&] { movzx(eax, word[at]); }, 0);
    check([&] { movsx(ebx, byte[at]); }, 3);
    check([&] { movsx(r8d, word[at]); }, 8);
  }

  void check_stores(const Xbyak::RegExp& at) {
    check([&] { mov(byte[at], sil); });
    check([&] { mov(word[at], r9w); });
    check([&] { mov(byte[at], 1); });
    check([&] { mov(word[at], 1); });
    check([&] { mov(dword[at], 1); });
    check([&] { mov(qword[at], 1); });
    check([&] { xchg(qword[at], rdx); });
    check([&] { lock(), xadd(dword[at], r11d); });
    check([&] { lock(), cmpxchg(qword[at], rcx); });
  }

  void check_integer_operations(const Xbyak::RegExp& at) {
    check([&] { add(eax, dword[at]); });
    check([&] { add(qword[at], 1); });
    check([&] { xor_(dword[at], 1000); });
    check([&] { cmp(byte[at], 1); });
    check([&] { cmp(word[at], 1000); });
    check([&] { test(byte[at], 1); });
    check([&] { test(dword[at], 1); });
    check([&] { neg(dword[at]); });
    check([&] { imul(rax, qword[at]); });
    check([&] { imul(eax, dword[at], 3); });
    check([&] { imul(eax, dword[at], 3000); });
    check([&] { andn(eax, ebx, dword[at]); });
    check([&] { rorx(rax, qword[at], 3); });
  }

  void check_floating_operations(const Xbyak::RegExp& at) {
    check([&] { movss(xmm9, dword[at]); });
    check([&] { movsd(qword[at], xmm1); });
    check([&] { ucomisd(xmm1, qword[at]); });
    check([&] { cmpltsd(xmm1, qword[at]); });
    check([&] { roundsd(xmm1, qword[at], 1); });
    check([&] { pshufb(xmm1, ptr[at]); });
    check([&] { vmulsd(xmm1, xmm2, qword[at]); });
    check([&] { vcvtsi2sd(xmm1, xmm2, qword[at]); });
    check([&] { vfmadd231sd(xmm1, xmm2, qword[at]); });
    check([&] { vmovsd(xmm20, qword[at]); });
    check([&] { vmovups(ptr[at], zmm3); });
  }
};

TEST_CASE("an access is decoded to the length that it was assembled with") { Accesses().check_all(); }

}  // namespace
}  // namespace minispot
