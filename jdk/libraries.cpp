// The services that the JDK's C libraries take from the VM: loading other libraries, mutexes and printing.
#include <dlfcn.h>

#include <cstdarg>
#include <cstdio>

#include "jdk/native_adapter.h"

namespace minispot {
namespace {

void* load_library(JavaThread& thread, const char* path, bool throws_on_failure) {
  void* library = nullptr;
  {
    // The library's constructors may call JNI.
    SafeScope in_native_code(thread, ThreadState::Native);
    library = dlopen(path, RTLD_LAZY);
  }
  if (library == nullptr && throws_on_failure) {
    throw_formatted(thread, KnownClass::UnsatisfiedLinkError, "{}: {}", path, dlerror());
  }
  return library;
}

}  // namespace

JVM_EXPORT_WITHOUT_ENV(LoadLibrary, load_library);
C_EXPORT void JVM_UnloadLibrary(void* library) { dlclose(library); }
C_EXPORT void* JVM_FindLibraryEntry(void* library, const char* name) { return dlsym(library, name); }

C_EXPORT char* JVM_NativePath(char* path) { return path; }

C_EXPORT std::recursive_mutex* JVM_RawMonitorCreate() { return new std::recursive_mutex; }
C_EXPORT void JVM_RawMonitorDestroy(std::recursive_mutex* mutex) { delete mutex; }
C_EXPORT void JVM_RawMonitorExit(std::recursive_mutex* mutex) { mutex->unlock(); }
C_EXPORT jint JVM_RawMonitorEnter(std::recursive_mutex* mutex) {
  mutex->lock();
  return JNI_OK;
}

// Unlike vsnprintf, gives -1 if the text does not fit.
C_EXPORT int jio_vsnprintf(char* buffer, size_t size, const char* format, va_list arguments) {
  if (static_cast<ptrdiff_t>(size) <= 0) return -1;
  int length = std::vsnprintf(buffer, size, format, arguments);
  return length >= 0 && static_cast<size_t>(length) < size ? length : -1;
}

C_EXPORT int jio_snprintf(char* buffer, size_t size, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = jio_vsnprintf(buffer, size, format, arguments);
  va_end(arguments);
  return length;
}

C_EXPORT int jio_vfprintf(FILE* file, const char* format, va_list arguments) {
  return std::vfprintf(file, format, arguments);
}

C_EXPORT int jio_fprintf(FILE* file, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = jio_vfprintf(file, format, arguments);
  va_end(arguments);
  return length;
}

}  // namespace minispot
