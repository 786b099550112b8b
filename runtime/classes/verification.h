// Runs the verifier on a loaded class, answering its questions through the class's loader.
#pragma once

namespace minispot {

class JavaThread;
struct Class;
struct ClassFileError;

// Does nothing for a class that the flags trust. Throws VerifyError, or whatever loading another class throws.
void verify_if_required(JavaThread& thread, Class& klass);

[[noreturn]] void throw_class_file_error(JavaThread& thread, const ClassFileError& error);

}  // namespace minispot
