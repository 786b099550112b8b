#include "classfile/verifier/verifier.h"

#include "classfile/byte_reader.h"
#include "classfile/descriptor.h"
#include "classfile/verifier/method_state.h"

namespace minispot {
namespace {

using verifier::MethodState;

void check_structure(MethodState& state) {
  if (const std::optional<int> broken = state.structure.broken_instruction()) {
    state.bci = *broken;
    state.fail("Bad instruction");
  }
  if (!state.structure.handlers_name_instructions()) format_error("Illegal exception table range");
}

std::optional<ClassFileError> verify_methods(const ClassFile& file, ClassOracle& oracle,
                                             void (*check_types)(MethodState&)) {
  verifier::TypeTable types(file, oracle);
  for (const MethodInfo& method : file.methods) {
    if (!method.has_code()) continue;
    try {
      MethodState state(types, file, method);
      check_structure(state);
      check_types(state);
    } catch (ClassFileError& error) {
      if (error.kind == ClassFileError::Kind::ClassFormatError) {
        error.message += fmt::format(" (in {}.{}{})", dotted_name(file.name()), file.pool.utf8(method.name_index),
                                     file.pool.utf8(method.descriptor_index));
      }
      return error;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<ClassFileError> verify_class(const ClassFile& file, ClassOracle& oracle) {
  if (file.major_version >= kJava6) {
    std::optional<ClassFileError> error = verify_methods(file, oracle, verifier::check_against_stack_map);
    if (!error || file.major_version >= kJava7) return error;
  }
  return verify_methods(file, oracle, verifier::infer_types);
}

}  // namespace minispot
