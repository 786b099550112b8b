// The one calling convention of the interpreter, C1 and C2.
//
//   arguments   left to right, receiver first: ints, longs and Refs in rsi, rdx, rcx, r8, r9, rdi; floats and doubles
//               in xmm0-7; the rest in 8-byte stack slots, the first at [rsp] before the call. The caller pops them.
//               The callee may overwrite them, and reports the references among them to the collector.
//   rbx         the callee's Method*; the call is `call [rbx + Method::entry]`
//   result      rax or xmm0
//   r15         the JavaThread
//   rbp         the frame chain: [rbp] is the caller's rbp, [rbp + 8] the return address
//   rsp         a multiple of 16 at a call
//
// No other register survives a call. An int or a Ref in a register has its upper half zero; in a stack slot the upper
// half is undefined. The caller has checked the receiver for null, and that the callee's class is initialized.
#pragma once

#include <cstdint>
#include <iterator>

#include "base/basic_type.h"
#include "base/function_ref.h"

namespace minispot {

struct Method;

// General registers, by their hardware numbers. A vector register is just its number.
enum class Gpr : uint8_t { Rax, Rcx, Rdx, Rbx, Rsp, Rbp, Rsi, Rdi, R8, R9, R10, R11, R12, R13, R14, R15 };

inline constexpr int kGprCount = 16;
inline constexpr int kXmmCount = 16;
inline constexpr int kWordSize = 8;
inline constexpr int kStackAlignment = 16;

inline constexpr Gpr kArgumentGprs[] = {Gpr::Rsi, Gpr::Rdx, Gpr::Rcx, Gpr::R8, Gpr::R9, Gpr::Rdi};
inline constexpr int kArgumentGprCount = std::size(kArgumentGprs);
inline constexpr int kArgumentXmmCount = 8;
inline constexpr Gpr kMethodGpr = Gpr::Rbx;
inline constexpr Gpr kResultGpr = Gpr::Rax;
inline constexpr Gpr kExceptionGpr = Gpr::Rax;
inline constexpr Gpr kThreadGpr = Gpr::R15;
// Never allocated: any helper of the macro assembler may destroy these.
inline constexpr Gpr kScratchGpr = Gpr::R10;
inline constexpr int kScratchXmm = 15;
// May be allocated, but is destroyed on the way into a call, before the callee reads its arguments.
inline constexpr Gpr kCallScratchGpr = Gpr::R11;

// Where a value is, seen from one frame.
struct Location {
  enum class Kind : uint8_t { Gpr, Xmm, Frame };

  Kind kind;
  int32_t number;  // of the register, or the offset in bytes from the frame's rbp

  static constexpr Location in(Gpr gpr) { return {Kind::Gpr, static_cast<int32_t>(gpr)}; }
  static constexpr Location in_xmm(int xmm) { return {Kind::Xmm, xmm}; }
  static constexpr Location in_frame(int32_t offset) { return {Kind::Frame, offset}; }

  constexpr bool is_frame() const { return kind == Kind::Frame; }
  constexpr Gpr gpr() const { return static_cast<Gpr>(number); }
  bool operator==(const Location&) const = default;
};

// The callee finds its first stack argument here, from its rbp.
inline constexpr int kStackArgumentsOffset = 2 * kWordSize;
// The caller's view of a stack argument: its offset from rsp just before the call.
constexpr int outgoing_offset(Location argument) { return argument.number - kStackArgumentsOffset; }

// Hands out the locations of a call's arguments, from left to right, as the callee sees them.
class ArgumentLocations {
 public:
  constexpr Location next(BasicType type) {
    if (is_floating(type)) {
      if (xmms_ < kArgumentXmmCount) return Location::in_xmm(xmms_++);
    } else if (gprs_ < kArgumentGprCount) {
      return Location::in(kArgumentGprs[gprs_++]);
    }
    return Location::in_frame(kStackArgumentsOffset + kWordSize * stack_slots_++);
  }

  // How many of the arguments so far are on the stack.
  constexpr int stack_slots() const { return stack_slots_; }

 private:
  int gprs_ = 0;
  int xmms_ = 0;
  int stack_slots_ = 0;
};

// Visits the receiver, if there is one, and then each parameter.
void for_each_argument(const Method& method, FunctionRef<void(BasicType, Location)> visit);

}  // namespace minispot
