// scripts/test runs this on each installed release.
#include "runtime/classes/intrinsics.h"

#include "base/java_release.h"
#include "classfile/tests/test_classes.h"
#include "runtime/classes/method.h"

namespace minispot {
namespace {

bool binds(const IntrinsicRow& row) {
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
    return row.matches(method);
  });
}

}  // namespace

TEST_CASE("each intrinsic binds in the releases that its row names") {
  test::jdk_image();
  for (const IntrinsicRow& row : intrinsic_rows()) {
    INFO(std::string(row.holder), "::", std::string(row.name), " on JDK ", java_release);
    if (row.is_in(java_release)) CHECK(binds(row));
  }
}

}  // namespace minispot
