// Class files and code for the tests: real ones from the JDK, and small ones written as bytes.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <vector>

#include "base/arena.h"
#include "base/java_release.h"
#include "classfile/bytecodes.h"
#include "classfile/class_file.h"
#include "classfile/class_path.h"
#include "classfile/descriptor.h"
#include "classfile/java_home.h"

namespace minispot::test {

inline const ModuleImage& jdk_image() {
  static const std::unique_ptr<ModuleImage> image = [] {
    std::string error;
    const Jdk jdk = choose_jdk().jdk;
    java_release = jdk.release;
    return ModuleImage::open(jdk.home + "/lib/modules", error);
  }();
  return *image;
}

inline ByteSpan jdk_class(std::string_view name) {
  return jdk_image().find_class(jdk_image().module_of_package(package_of(name)), name);
}

inline ParseResult parse(Arena& arena, ByteSpan bytes) {
  return parse_class_file(bytes, {.name = {}, .privileged = true}, [&](size_t size) { return arena.allocate(size); });
}

inline const MethodInfo& method_named(const ClassFile& file, std::string_view name) {
  auto found = std::ranges::find(file.methods, name, [&](const MethodInfo& m) { return file.pool.utf8(m.name_index); });
  REQUIRE(found != file.methods.end());
  return *found;
}

// An opcode or an operand.
struct CodeByte {
  CodeByte(Bytecode op) : value(static_cast<uint8_t>(op)) {}
  CodeByte(int operand) : value(static_cast<uint8_t>(operand)) {}

  uint8_t value;
};

inline CodeInfo assemble(Arena& arena, std::initializer_list<CodeByte> code, std::vector<HandlerEntry> handlers = {}) {
  constexpr uint16_t kSlots = 4;
  std::span<uint8_t> bytes = arena.make_array<uint8_t>(code.size());
  std::ranges::transform(code, bytes.begin(), &CodeByte::value);
  return {.bytes = bytes.data(),
          .handler_entries = arena.copy<HandlerEntry>(handlers).data(),
          .attributes = {},
          .length = static_cast<uint16_t>(bytes.size()),
          .handler_count = static_cast<uint16_t>(handlers.size()),
          .max_stack = kSlots,
          .max_locals = kSlots};
}

}  // namespace minispot::test
