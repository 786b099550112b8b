// The code that calls pass through, made on demand. None of these reaches a safepoint.
#pragma once

#include "classfile/bytecodes.h"
#include "runtime/code/code_cache.h"

namespace minispot {
struct CallLink;
struct Method;
}  // namespace minispot

namespace minispot::interp {

// The rest of an invoke instruction, once its template has found the link.
CodeAddress call_stub_for(Bytecode op, const CallLink& link);

// Builds the frame, and starts to interpret.
CodeAddress bytecode_entry_for(const Method& method);
// Builds the frame, and calls Method::native_function, which is of the kind that NativeFunction::direct tells.
CodeAddress native_wrapper_for(const Method& method, bool is_direct);
CodeAddress critical_native_wrapper_for(const Method& method, const void* function);
// For invokeBasic, the linkTo* methods, and the methods that can only throw.
CodeAddress linker_entry_for(const Method& method);
CodeAddress throwing_entry();
// Null, unless the method is one of the few natives that have no C function.
CodeAddress thread_entry_for(const Method& method);

// Does the work of a small method of the library with no frame, or goes on to `fallback`, the method's usual entry.
// For most methods the result is `fallback` itself.
CodeAddress intrinsic_entry_for(const Method& method, CodeAddress fallback);

}  // namespace minispot::interp
