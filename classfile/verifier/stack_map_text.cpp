#include "classfile/verifier/stack_map_text.h"

#include <fmt/core.h>

#include "classfile/byte_reader.h"
#include "classfile/verifier/stack_map_format.h"

namespace minispot::verifier {
namespace {

constexpr int kMostFramesShown = 200;

std::string describe_item(ByteReader& reader) {
  constexpr const char* kNames[] = {"Top", "Integer", "Float", "Double", "Long", "Null", "UninitializedThis"};
  const uint8_t tag = reader.u1();
  if (tag < std::size(kNames)) return kNames[tag];
  if (Item{tag} == Item::Object) return fmt::format("Object[#{}]", reader.u2());
  if (Item{tag} == Item::Uninitialized) return fmt::format("Uninitialized[#{}]", reader.u2());
  return fmt::format("BAD:{}", tag);
}

std::string describe_items(ByteReader& reader, int count) {
  std::string text;
  for (int i = 0; i < count; i++) text += (i == 0 ? "" : ",") + describe_item(reader);
  return text;
}

std::string describe_frame(ByteReader& reader, int& bci) {
  const uint8_t tag = reader.u1();
  if (tag >= kReserved && tag < kOneOnStackExtended) return fmt::format("reserved({})", tag);
  bci += 1 + (tag < kReserved ? tag % kOneOnStack : reader.u2());
  if (tag < kOneOnStack) return fmt::format("same_frame(@{})", bci);
  if (tag <= kOneOnStackExtended) {
    return fmt::format("same_locals_1_stack_item_{}(@{},{})", tag < kReserved ? "frame" : "extended", bci,
                       describe_item(reader));
  }
  if (tag < kSameExtended) return fmt::format("chop_frame(@{},{})", bci, kSameExtended - tag);
  if (tag == kSameExtended) return fmt::format("same_frame_extended(@{})", bci);
  if (tag < kFull) return fmt::format("append_frame(@{},{})", bci, describe_items(reader, tag - kSameExtended));
  const std::string locals = describe_items(reader, reader.u2());
  return fmt::format("full_frame(@{},{{{}}},{{{}}})", bci, locals, describe_items(reader, reader.u2()));
}

}  // namespace

std::string describe_stack_map(ByteSpan attribute) {
  std::string text;
  ByteReader reader(attribute);
  try {
    int bci = -1;
    for (int left = std::min<int>(reader.u2(), kMostFramesShown); left > 0; left--) {
      text += fmt::format("    {}\n", describe_frame(reader, bci));
    }
  } catch (const ClassFileError&) {
    text += "    (cut short)\n";
  }
  return text;
}

}  // namespace minispot::verifier
