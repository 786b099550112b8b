#include "classfile/hints.h"

#include "classfile/annotations.h"
#include "classfile/attributes.h"
#include "classfile/byte_reader.h"

namespace minispot {
namespace {

constexpr std::string_view kContendedType = "Ljdk/internal/vm/annotation/Contended;";

constexpr std::pair<std::string_view, Hint> kHints[] = {
    {"Ljdk/internal/vm/annotation/IntrinsicCandidate;", Hint::IntrinsicCandidate},
    {"Ljdk/internal/vm/annotation/ForceInline;", Hint::ForceInline},
    {"Ljdk/internal/vm/annotation/DontInline;", Hint::DontInline},
    {"Ljdk/internal/vm/annotation/Stable;", Hint::Stable},
    {"Ljdk/internal/vm/annotation/ReservedStackAccess;", Hint::ReservedStackAccess},
    {"Ljdk/internal/vm/annotation/Hidden;", Hint::Hidden},
    {"Ljdk/internal/reflect/CallerSensitive;", Hint::CallerSensitive},
    {"Ljava/lang/invoke/LambdaForm$Compiled;", Hint::LambdaFormCompiled},
    {"Ljdk/internal/vm/annotation/ChangesCurrentThread;", Hint::ChangesCurrentThread},
    {"Ljdk/internal/misc/ScopedMemoryAccess$Scoped;", Hint::Scoped},
    {kContendedType, Hint::Contended},
};

void skip_element_pairs(ByteReader& reader) {
  walk_element_pairs(reader, [](const uint8_t* /*index*/) {});
}

std::string_view read_text(const PoolView& pool, ByteReader& reader) {
  return pool.utf8(expect_entry(pool, reader.u2(), PoolTag::Utf8, "a text in an annotation"));
}

// The elements of an annotation whose only one is `String value() default ""`.
std::string_view read_string_value(const PoolView& pool, ByteReader& reader) {
  const bool has_value = reader.u2() == 1 && read_text(pool, reader) == "value" && reader.u1() == 's';
  return has_value ? read_text(pool, reader) : "";
}

}  // namespace

Hints read_hints(const PoolView& pool, ByteSpan annotations) {
  Hints hints;
  ByteReader reader(annotations);
  for (int left = reader.u2(); left > 0; left--) {
    std::string_view type = pool.utf8(expect_entry(pool, reader.u2(), PoolTag::Utf8, "an annotation's type"));
    for (const auto& [descriptor, hint] : kHints) {
      if (descriptor == type) hints.add(hint);
    }
    skip_element_pairs(reader);
  }
  return hints;
}

std::optional<std::string_view> contention_group(const ClassFile& file, AttributeTable attributes) {
  const std::optional<ByteSpan> annotations = find_attribute(file, attributes, "RuntimeVisibleAnnotations");
  if (!annotations) return std::nullopt;
  try {
    ByteReader reader(*annotations);
    for (int left = reader.u2(); left > 0; left--) {
      if (read_text(file.pool, reader) == kContendedType) return read_string_value(file.pool, reader);
      skip_element_pairs(reader);
    }
    return std::nullopt;
  } catch (const ClassFileError&) {
    return std::nullopt;  // Only reflection reports such a fault.
  }
}

}  // namespace minispot
