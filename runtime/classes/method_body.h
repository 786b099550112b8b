// What a method does in one edition of its class. A Method is an identity, which calls and reflection name; its body
// has the code. Frames, debug scopes and stack traces point to bodies, so each goes on with the code that it began.
#pragma once

#include <atomic>

#include "classfile/class_file.h"
#include "runtime/classes/edition.h"

namespace minispot {

struct CompiledMethod;
struct Method;
struct MethodCounters;
struct MethodProfile;

struct MethodBody {
  MethodCounters* counters = nullptr;  // these two: runtime/code/profile.h
  MethodProfile* profile = nullptr;
  Method* method = nullptr;
  Edition* edition = nullptr;
  CodeInfo code = {};                // empty unless the method has bytecode
  const MethodInfo* info = nullptr;  // a linker or a Thrower has that of the method that it was made for
  std::atomic<CompiledMethod*> osr_compiled = nullptr;  // runtime/code/ keeps this
  uint32_t revision = 0;                  // the same in two bodies of a method that differ only in their pool indices
  std::atomic<uint32_t> breakpoints = 0;  // 0, or the low address of the number of breakpoints at each bci

  const ClassFile& file() const { return *edition->file; }
  const PoolView& pool() const { return edition->pool(); }
  // New calls of the method run it.
  bool is_current() const;
  // New calls of the method do something else.
  bool is_obsolete() const;
  // -1 if unknown, and -2 in a native method, as StackTraceElement has it.
  int line_at(int bci) const;
  // Empty if the class file does not say.
  std::string_view source_file() const;
};

}  // namespace minispot
