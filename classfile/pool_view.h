// A class file's constant pool, read in place. The parser has checked the entries, so each accessor only asks that
// the entry at `index` has the right tag. Text is modified UTF-8, and has no terminating zero.
#pragma once

#include <bit>
#include <string_view>

#include "classfile/bytes.h"

namespace minispot {

enum class PoolTag : uint8_t {
  Unusable = 0,  // Index 0, and the index after a Long or a Double.
  Utf8 = 1,
  Integer = 3,
  Float,
  Long,
  Double,
  Class,
  String,
  Fieldref,
  Methodref,
  InterfaceMethodref,
  NameAndType,
  MethodHandle = 15,
  MethodType,
  Dynamic,
  InvokeDynamic,
  Module,
  Package,
};

// What a method handle does (JVMS 5.4.3.5).
enum class HandleKind : uint8_t {
  GetField = 1,
  GetStatic,
  PutField,
  PutStatic,
  InvokeVirtual,
  InvokeStatic,
  InvokeSpecial,
  NewInvokeSpecial,
  InvokeInterface,
};

struct PoolView {
  // Any index may be asked for: one outside the pool is Unusable.
  PoolTag tag(size_t index) const { return index < count ? tags[index] : PoolTag::Unusable; }

  std::string_view utf8(size_t index) const { return {reinterpret_cast<const char*>(body(index) + 2), first(index)}; }
  int32_t int_at(size_t index) const { return static_cast<int32_t>(read_u4(body(index))); }
  int64_t long_at(size_t index) const { return static_cast<int64_t>(read_u8(body(index))); }
  float float_at(size_t index) const { return std::bit_cast<float>(int_at(index)); }
  double double_at(size_t index) const { return std::bit_cast<double>(long_at(index)); }

  // Of a Class, a String or a MethodType: the Utf8 entry with its name, text or descriptor.
  uint16_t text_index(size_t index) const { return first(index); }
  std::string_view class_name(size_t index) const { return utf8(text_index(index)); }
  bool lists_class(IndexList classes, std::string_view name) const {
    for (const uint16_t index : classes) {
      if (class_name(index) == name) return true;
    }
    return false;
  }

  // Of a Fieldref, a Methodref or an InterfaceMethodref: the Class entry.
  uint16_t member_class_index(size_t index) const { return first(index); }
  // Of those three, a Dynamic or an InvokeDynamic: the Utf8 entries of its NameAndType.
  uint16_t member_name_index(size_t index) const { return name_index(second(index)); }
  uint16_t member_descriptor_index(size_t index) const { return descriptor_index(second(index)); }
  std::string_view member_name(size_t index) const { return utf8(member_name_index(index)); }
  std::string_view member_descriptor(size_t index) const { return utf8(member_descriptor_index(index)); }

  // Of a NameAndType.
  uint16_t name_index(size_t index) const { return first(index); }
  uint16_t descriptor_index(size_t index) const { return second(index); }

  // Of a Dynamic or an InvokeDynamic: its place in ClassFile::bootstrap_methods.
  uint16_t bootstrap_position(size_t index) const { return first(index); }

  // Of a MethodHandle.
  HandleKind handle_kind(size_t index) const { return static_cast<HandleKind>(*body(index)); }
  uint16_t handle_member_index(size_t index) const { return read_u2(body(index) + 1); }

  // Of a Utf8 or a number: all that follows the tag. Empty for other entries.
  ByteSpan literal(size_t index) const {
    switch (tag(index)) {
      case PoolTag::Utf8: return {body(index), 2 + size_t{first(index)}};
      case PoolTag::Integer:
      case PoolTag::Float: return {body(index), sizeof(int32_t)};
      case PoolTag::Long:
      case PoolTag::Double: return {body(index), sizeof(int64_t)};
      default: return {};
    }
  }

  // What follows the entry's tag, and the first two numbers there.
  const uint8_t* body(size_t index) const { return file + offsets[index]; }
  uint16_t first(size_t index) const { return read_u2(body(index)); }
  uint16_t second(size_t index) const { return read_u2(body(index) + 2); }

  const uint8_t* file = nullptr;
  const uint32_t* offsets = nullptr;
  const PoolTag* tags = nullptr;
  uint16_t count = 0;  // One more than the last index.
};

}  // namespace minispot
