// scripts/test runs this on each installed release.
#include "runtime/classes/intrinsics.h"

#include <fmt/format.h>

#include "base/java_release.h"
#include "classfile/tests/test_classes.h"
#include "runtime/classes/method.h"

namespace minispot {
namespace {

// Adds the fingerprint of each method of that name to `seen`.
bool binds(const IntrinsicRow& row, std::string& seen) {
  Arena arena;
  const ByteSpan bytes = test::jdk_class(row.holder);
  if (bytes.empty()) return false;
  const ClassFile& file = *test::parse(arena, bytes).file;
  return std::ranges::any_of(file.methods, [&](const MethodInfo& info) {
    Method method{};
    method.name = file.pool.utf8(info.name_index);
    method.descriptor = file.pool.utf8(info.descriptor_index);
    method.hints = info.hints;
    method.first_body.code = info.code;
    if (method.name == row.name) seen += fmt::format(" {:#010x}", fingerprint_of(method));
    return row.matches(method);
  });
}

}  // namespace

TEST_CASE("each intrinsic binds in the releases that its row names") {
  test::jdk_image();
  for (const IntrinsicRow& row : intrinsic_rows()) {
    INFO(std::string(row.holder), "::", std::string(row.name), " on JDK ", java_release);
    std::string seen;
    if (row.is_in(java_release))
      CHECK_MESSAGE(binds(row, seen), "the methods of that name have the fingerprints", seen);
  }
}

}  // namespace minispot
