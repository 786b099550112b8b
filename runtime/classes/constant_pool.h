// What the entries of a class's constant pool have resolved to. Generated code reads this directly: a non-zero word
// lets a bytecode take its fast path, and a zero sends it to resolution.h, which fills the word when it may.
#pragma once

#include <atomic>
#include <cstdint>

#include "base/basic_type.h"
#include "heap/object.h"

namespace minispot {

struct Class;
struct Method;
struct Selector;

// An entry has one word for each kind of bytecode that may use it, since each kind has its own checks to pass.
// Pointers in the words are 32-bit addresses of metadata.
enum class PoolUse : uint8_t {
  Class = 0,     // Class*: checkcast, instanceof, multianewarray
  New = 1,       // Class*, once it is initialized and known to be instantiable
  ArrayOf = 2,   // the Class* of an array of the named class: anewarray
  Constant = 3,  // Ref*: ldc of a string, class, method type, method handle or dynamic constant (boxed if primitive)

  GetField = 0,   // FieldAccess
  PutField = 1,   // FieldAccess
  GetStatic = 2,  // Field*, once its class is initialized
  PutStatic = 3,  // the same

  InvokeVirtual = 0,    // CallLink*
  InvokeSpecial = 1,    // CallLink*
  InvokeStatic = 2,     // CallLink*, once the method's class is initialized
  InvokeInterface = 3,  // CallLink*
  InvokeDynamic = 0,    // CallLink*: the head of a list, with one link for each instruction that has run
};

// Edition::cells has one for each index of the pool.
struct PoolCell {
  std::atomic<uint32_t> words[4];

  std::atomic<uint32_t>& operator[](PoolUse use) { return words[static_cast<int>(use)]; }
};

// An instance field, packed into a word: the low byte is its BasicType, plus kVolatile; the rest is its offset.
struct FieldAccess {
  static constexpr uint32_t kVolatile = 0x10;
  static constexpr int kOffsetShift = 8;
};

enum class Dispatch : uint8_t {
  Static,     // call `method`; there is no receiver to check
  Direct,     // check the receiver for null, then call `method`
  Virtual,    // call the Method* at `vtable_offset` in the receiver's class
  Interface,  // look `selector` up in the receiver's class (dispatch.h)
};

// A linked call. The arguments are those of `method->signature`: the operand stack's, then the appendix if any.
// `invokedynamic` is Static with an appendix. MethodHandle.invoke and the VarHandle modes are Direct, and have one
// too: `method` is then a static adapter, whose first argument is the handle.
struct CallLink {
  Method* method = nullptr;
  Selector* selector = nullptr;
  Ref* appendix = nullptr;
  // invokespecial in an interface, and invokeinterface of a private or Object method: the receiver has to be an
  // instance of this, or the call throws (throw_receiver_mismatch).
  Class* required_receiver = nullptr;
  int32_t vtable_offset = 0;
  Dispatch dispatch = Dispatch::Static;
  bool is_special = false;
  std::atomic<uint32_t> interpreter_stub = 0;  // the interpreter's own cache; starts as zero

  // invokedynamic only.
  const uint8_t* instruction = nullptr;
  CallLink* next = nullptr;
};

}  // namespace minispot
