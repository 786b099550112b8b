#include "classfile/verifier/verifier.h"

#include "base/log_topics.h"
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
    if (is_noted(LogTopic::Verification)) {
      note(LogTopic::Verification, "Verifying method {}.{}{}", dotted_name(file.name()),
           file.pool.utf8(method.name_index), file.pool.utf8(method.descriptor_index));
    }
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

// For both of the logs that follow verification. The class's name is the format's first argument.
void note_step(const ClassFile& file, fmt::format_string<std::string> format) {
  for (const LogTopic topic : {LogTopic::Verification, LogTopic::ClassInit}) {
    if (is_noted(topic)) note(topic, format, dotted_name(file.name()));
  }
}

std::optional<ClassFileError> find_first_fault(const ClassFile& file, ClassOracle& oracle) {
  if (file.major_version >= kJava6) {
    note_step(file, "Verifying class {} with new format");
    std::optional<ClassFileError> error = verify_methods(file, oracle, verifier::check_against_stack_map);
    if (!error || file.major_version >= kJava7) return error;
    note_step(file, "Fail over class verification to old verifier for: {}");
  }
  note_step(file, "Verifying class {} with old format");
  return verify_methods(file, oracle, verifier::infer_types);
}

}  // namespace

std::optional<ClassFileError> verify_class(const ClassFile& file, ClassOracle& oracle) {
  note_step(file, "Start class verification for: {}");
  std::optional<ClassFileError> error = find_first_fault(file, oracle);
  if (error) note_step(file, "Verification for {} failed");
  note_step(file, "End class verification for: {}");
  return error;
}

}  // namespace minispot
