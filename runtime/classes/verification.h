// Runs the verifier on a loaded class, answering its questions through the class's loader.
#pragma once

#include <string_view>

namespace minispot {

class JavaThread;
struct Class;
struct ClassFile;
struct ClassFileError;

// For a class that has just been defined: may do part of the work in the background.
void begin_verifying(Class& klass);
// Does nothing for a class that the flags trust. Throws VerifyError, or whatever loading another class throws.
void verify_if_required(JavaThread& thread, Class& klass);
// For a new edition, whatever the flags say.
void verify_edition(JavaThread& thread, Class& klass, const ClassFile& file);

// The answer to ClassOracle::is_protected_elsewhere. It loads nothing, so any thread may ask.
bool inherits_as_protected(Class& klass, std::string_view named, std::string_view name, std::string_view descriptor);

[[noreturn]] void throw_class_file_error(JavaThread& thread, const ClassFileError& error);

}  // namespace minispot
