#include "runtime/classes/signature.h"

#include <array>

#include "classfile/descriptor.h"
#include "runtime/classes/metadata_arena.h"

namespace minispot {

Signature make_signature(MetadataArena& arena, std::string_view descriptor, bool has_receiver) {
  // JVMS 4.3.3 allows 255 slots. A linker method has its MemberName beyond those.
  std::array<BasicType, 257> types;
  Signature signature;
  auto add = [&](BasicType type) {
    types.at(signature.count++) = type;
    signature.slots += slots_of(type);
  };
  if (has_receiver) add(BasicType::Reference);
  auto parameter = Parameters(descriptor).begin();
  for (; parameter != Parameters::End{}; ++parameter) add(type_of_descriptor(*parameter));
  signature.result = type_of_descriptor(parameter.rest.substr(1));
  signature.types = arena.copy<BasicType>({types.data(), signature.count}).data();
  return signature;
}

}  // namespace minispot
