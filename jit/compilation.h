// What a compile thread asks of a compiler, and what it gets back. The compilers are c1::compile (c1/compiler.h) and
// c2::compile, both of type `Compiler`.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/classes/method_body.h"

namespace minispot {

struct PortableCode;

struct CompileRequest {
  static constexpr int kNoOsr = -1;

  MethodBody* body;      // has bytecode, and its class is linked
  int level;             // 1 to 3 for C1, 4 for C2
  int osr_bci = kNoOsr;  // the loop header to enter at
  uint32_t id = 0;       // the number in the logs
  // For C1 below level 3. If it is set, the code goes there, and is not installed.
  PortableCode* portable = nullptr;

  Method& method() const { return *body->method; }
  bool is_osr() const { return osr_bci != kNoOsr; }
};

struct CompileResult {
  CompiledMethod* code = nullptr;  // already installed
  std::string_view reason = {};    // why there is no code; a literal
  bool may_retry = false;          // an assumption broke while compiling, so asking again may succeed

  static CompileResult declined(std::string_view reason) { return {.reason = reason}; }
};

// Runs on any thread that safepoints do not wait for, and on several at once.
using Compiler = CompileResult (*)(const CompileRequest& request);

}  // namespace minispot
