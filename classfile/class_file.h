// A parsed class file: plain data that points into the file's bytes, which must outlive it.
//
// Only what every class needs is decoded. The other attributes (reflection's, the debug tables) stay where they are:
// classfile/attributes.h looks them up on demand. Every `..._index` is a checked pool index, or 0 for "none".
#pragma once

#include <string>
#include <string_view>

#include "base/function_ref.h"
#include "classfile/access_flags.h"
#include "classfile/bytes.h"
#include "classfile/pool_view.h"

namespace minispot {

// The JDK's internal annotations that the VM acts on. They count only in classes that are parsed as `privileged`.
enum class Hint : uint16_t {
  Stable = 1 << 0,
  ForceInline = 1 << 1,
  DontInline = 1 << 2,
  Hidden = 1 << 3,
  CallerSensitive = 1 << 4,
  LambdaFormCompiled = 1 << 5,
  IntrinsicCandidate = 1 << 6,
  ReservedStackAccess = 1 << 7,
  Contended = 1 << 8,
  ChangesCurrentThread = 1 << 9,
  Scoped = 1 << 10,  // checks that an arena is open, and then touches its memory
};

struct Hints {
  bool has(Hint hint) const { return (bits & static_cast<uint16_t>(hint)) != 0; }
  void add(Hint hint) { bits |= static_cast<uint16_t>(hint); }

  uint16_t bits = 0;
};

// Where an `attributes_count` and its attributes lie in the file's bytes.
struct AttributeTable {
  uint32_t offset = 0;
};

// A row of an exception table. The first row that matches wins.
struct HandlerEntry {
  bool covers(int bci) const { return start <= bci && bci < end; }

  uint16_t start;
  uint16_t end;
  uint16_t handler;
  uint16_t catch_type_index;  // A Class entry, or 0 to catch everything.
};

// A method's body. It has no jsr or ret: the parser has inlined the subroutines.
struct CodeInfo {
  ByteSpan bytecode() const { return {bytes, length}; }
  std::span<const HandlerEntry> handlers() const { return {handler_entries, handler_count}; }
  // Where the file has the instruction that is now at `bci`. The debug tables and error messages count in those terms.
  int original_bci(int bci) const {
    return original_bcis != nullptr && 0 <= bci && bci < length ? original_bcis[bci] : bci;
  }

  const uint8_t* bytes = nullptr;
  const HandlerEntry* handler_entries = nullptr;
  const uint16_t* original_bcis = nullptr;  // By bci, if subroutines were inlined.
  AttributeTable attributes;
  uint16_t length = 0;
  uint16_t handler_count = 0;
  uint16_t max_stack = 0;
  uint16_t max_locals = 0;
};

struct FieldInfo {
  AccessFlags access;
  Hints hints;
  uint16_t name_index = 0;
  uint16_t descriptor_index = 0;
  uint16_t constant_value_index = 0;  // Set for static fields only.
  AttributeTable attributes;
};

struct MethodInfo {
  bool has_code() const { return code.bytes != nullptr; }

  AccessFlags access;
  Hints hints;
  uint16_t name_index = 0;
  uint16_t descriptor_index = 0;
  AttributeTable attributes;
  CodeInfo code;  // Empty for a native or an abstract method.
};

struct BootstrapMethod {
  uint16_t handle_index = 0;
  IndexList arguments;
};

struct ClassFile {
  std::string_view name() const { return pool.class_name(this_class_index); }

  ByteSpan bytes;
  PoolView pool;
  uint16_t minor_version = 0;
  uint16_t major_version = 0;
  AccessFlags access;
  Hints hints;
  uint16_t this_class_index = 0;
  uint16_t super_class_index = 0;  // 0 in java/lang/Object alone.
  uint16_t source_file_index = 0;  // Utf8
  uint16_t nest_host_index = 0;    // Class
  bool is_record = false;          // It has a Record attribute.
  bool is_sealed = false;          // It has a PermittedSubclasses attribute.
  AttributeTable attributes;
  IndexList interfaces;  // These three list Class entries.
  IndexList nest_members;
  IndexList permitted_subclasses;
  std::span<FieldInfo> fields;  // In the file's order, like the methods.
  std::span<MethodInfo> methods;
  std::span<BootstrapMethod> bootstrap_methods;
};

struct ClassFileError {
  // Each stands for the class of that name in java.lang.
  enum class Kind : uint8_t { ClassFormatError, UnsupportedClassVersionError, NoClassDefFoundError, VerifyError };

  Kind kind = Kind::ClassFormatError;
  std::string message;
};

struct ParseOptions {
  std::string_view name;    // For messages, if it is known. The caller compares it with the name in the file.
  bool trusted = false;     // Skips the format checks, but for those of lengths.
  bool privileged = false;  // Reads hints: for classes of the boot and platform loaders.
};

struct ParseResult {
  ClassFile* file = nullptr;  // Null on failure, and then `error` says why.
  ClassFileError error;
};

// Returns memory that is aligned to 8 bytes. It need not be zeroed.
using Allocate = FunctionRef<void*(size_t)>;

// The ClassFile and all that it points to, but for `bytes`, come from `allocate`.
ParseResult parse_class_file(ByteSpan bytes, const ParseOptions& options, Allocate allocate);

}  // namespace minispot
