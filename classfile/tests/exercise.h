// Takes bytes through all of this folder, as the VM would: for the mutation test and the fuzzer.
#pragma once

#include "base/arena.h"
#include "base/check.h"
#include "classfile/attributes.h"
#include "classfile/flow.h"
#include "classfile/verifier/verifier.h"

namespace minispot {

// Lets every class stand for every other, so that the verifier gets as far as it can.
class LenientOracle final : public ClassOracle {
 public:
  bool is_interface(std::string_view /*name*/) override { return false; }
  bool is_subclass(std::string_view /*name*/, std::string_view /*ancestor*/) override { return true; }
  std::string_view common_superclass(std::string_view /*a*/, std::string_view /*b*/) override {
    return "java/lang/Object";
  }
  bool is_protected_elsewhere(std::string_view /*named*/, std::string_view /*name*/,
                              std::string_view /*descriptor*/) override {
    return false;
  }
};

enum class Verdict : uint8_t { Malformed, Unverifiable, Accepted };

inline void analyze_verified(Arena& arena, const ClassFile& file, const MethodInfo& method) {
  const MethodFlow flow(arena, method.code);
  const LocalLiveness liveness(arena, flow);
  const FrameShapes shapes(arena, file.pool, method);
  // The collector relies on this for all code that the verifier passes.
  GUARANTEE(shapes.is_consistent());
  const int bci = flow.ordered().back()->last_bci;
  GUARANTEE(shapes.before(bci).stack.size() <= method.code.max_stack);
  liveness.live_at(bci);
  line_number_at(file, method.code, bci);
  local_variable_name(file, method.code, 0, bci);
}

inline Verdict exercise_class_file(ByteSpan bytes) {
  Arena arena;
  const ClassFile* file =
      parse_class_file(bytes, {.name = {}, .privileged = true}, [&](size_t size) { return arena.allocate(size); }).file;
  if (file == nullptr) return Verdict::Malformed;
  inner_classes(*file);
  enclosing_method(*file);
  record_components(*file);
  for (const MethodInfo& method : file->methods) {
    declared_exceptions(*file, method);
    method_parameters(*file, method);
    generic_signature_index(*file, method.attributes);
  }

  LenientOracle oracle;
  if (verify_class(*file, oracle)) return Verdict::Unverifiable;
  for (const MethodInfo& method : file->methods) {
    if (method.has_code()) analyze_verified(arena, *file, method);
  }
  return Verdict::Accepted;
}

}  // namespace minispot
