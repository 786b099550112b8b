// Entries that do a small method's whole work in a few instructions, with no frame and no poll. They serve the
// interpreter, and compiled code that does not inline the method.
#include "interp/assembler.h"
#include "interp/entries.h"
#include "runtime/classes/class.h"
#include "runtime/classes/intrinsics.h"
#include "runtime/classes/known_classes.h"
#include "runtime/debugging/breakpoints.h"
#include "runtime/threads/java_thread.h"
#include "x64/kernels/kernels.h"
#include "x64/kernels/math_functions.h"
#include "x64/reference_access.h"

namespace minispot::interp {
namespace {

constexpr Reg32 kResult32(kResult.getIdx());
constexpr Reg64 kFirst = argument_register(0);
// Unsafe's accesses take (Unsafe, base, offset, value), or (Unsafe, base, offset, expected value, new value).
constexpr Reg64 kAccessBase = argument_register(1);
constexpr Reg64 kAccessOffset = argument_register(2);
constexpr Reg64 kValue = argument_register(3);
constexpr Reg64 kNewValue = argument_register(4);

class IntrinsicEntry : public Assembler {
 public:
  explicit IntrinsicEntry(CodeAddress fallback) : fallback_(fallback) {}

  CodeAddress generate(const Method& method) {
    if (!emit_body(method)) return fallback_;
    is_tampered_with(method.body()) ? jump_to(fallback_) : ret();
    return install_code("intrinsic entry", BlobKind::Stub);
  }

 private:
  bool emit_body(const Method& method) {
    switch (method.intrinsic) {
      case Intrinsic::ObjectInit: register_finalizer(); break;
      case Intrinsic::ObjectGetClass: get_class(); break;
      case Intrinsic::ObjectHashCode:
      case Intrinsic::IdentityHashCode: identity_hash(); break;
      case Intrinsic::MathSqrt:
      case Intrinsic::StrictMathSqrt: sqrtsd(xmm0, xmm0); break;
      case Intrinsic::FloatToRawIntBits: movd(kResult32, xmm0); break;
      case Intrinsic::IntBitsToFloat: movd(xmm0, kFirst.cvt32()); break;
      case Intrinsic::DoubleToRawLongBits: movq(kResult, xmm0); break;
      case Intrinsic::LongBitsToDouble: movq(xmm0, kFirst); break;
      case Intrinsic::LoadFence:
      case Intrinsic::StoreFence: break;
      case Intrinsic::FullFence: full_fence(); break;
      case Intrinsic::UnsafeAccess: return method.is_native() && unsafe_access(unsafe_access_of(method));
      default: return false;
    }
    return true;
  }

  // Finalizer.register takes the same argument as Object.<init>.
  void register_finalizer() {
    Method* register_method = known_class(KnownClass::Finalizer)->find_method("register", "(Ljava/lang/Object;)V");
    const Reg64 klass = rax;
    load_class(klass, kFirst);
    cmp(byte[klass + offsetof(Class, has_finalizer)], 0);
    jne(slow_path([this, register_method] {
      load_address(kMethod, register_method);
      jump_to_method();
    }));
  }

  void get_class() {
    load_class(kResult, kFirst);
    mov(kResult, qword[kResult + offsetof(Class, mirror_slot)]);
    mov(kResult32, dword[kResult]);
  }

  // Null, and an object that has no hash yet, go to the usual entry.
  void identity_hash() {
    test(kFirst, kFirst);
    jump_to(Cc::Equal, fallback_);
    mov(kResult32, dword[field(kFirst, Object::kStatusOffset)]);
    shr(kResult32, Status::kHashShift);
    jump_to(Cc::Equal, fallback_);
  }

  // With a null base, the offset is an address.
  bool unsafe_access(const UnsafeAccess& access) {
    const Xbyak::RegExp address = field(kAccessBase, 0) + kAccessOffset;
    switch (access.operation) {
      case UnsafeAccess::Operation::Get: load(access.type, address); return true;
      case UnsafeAccess::Operation::Put:
        if (is_floating(access.type)) movq(kValue, xmm0);
        store_as(access.type, address, kValue);
        if (access.order == UnsafeAccess::Order::Volatile) full_fence();
        break;
      case UnsafeAccess::Operation::CompareAndExchange: compare_and_exchange(access.type, address); break;
      case UnsafeAccess::Operation::CompareAndSet:
        compare_and_exchange(access.type, address);
        cmp(sized(kResult, access.type), sized(kValue, access.type));
        sete(kResult.cvt8());
        movzx(kResult32, kResult.cvt8());
        break;
      default: return false;
    }
    return true;
  }

  void load(BasicType type, const Xbyak::RegExp& address) {
    switch (type) {
      case BasicType::Boolean:
        cmp(byte[address], 0);
        setne(kResult.cvt8());
        return movzx(kResult32, kResult.cvt8());
      case BasicType::Float: return movss(xmm0, dword[address]);
      case BasicType::Double: return movsd(xmm0, qword[address]);
      default: return load_top(type, address);
    }
  }

  // Leaves the old value in kResult.
  void compare_and_exchange(BasicType type, const Xbyak::RegExp& address) {
    mov(kResult, kValue);
    if (type == BasicType::Reference) return compare_and_exchange_reference(*this, address, kNewValue.cvt32());
    lock();
    cmpxchg(ptr[address], sized(kNewValue, type));
  }

  CodeAddress fallback_;
};

}  // namespace

CodeAddress intrinsic_entry_for(const Method& method, CodeAddress fallback) {
  if (method.intrinsic == Intrinsic::None) return fallback;
  // Object.<init> means more than its bytecode, so it does both.
  if (is_tampered_with(method.body()) && method.intrinsic != Intrinsic::ObjectInit) return fallback;
  if (kernel_of(method) != nullptr) return generate_kernel_entry(method, fallback);
  if (math_function_of(method) != nullptr) return generate_math_entry(method);
  return IntrinsicEntry(fallback).generate(method);
}

}  // namespace minispot::interp
