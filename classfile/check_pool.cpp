// The format checks of the constant pool (JVMS 4.4).
#include "base/text.h"
#include "classfile/byte_reader.h"
#include "classfile/descriptor.h"
#include "classfile/format_check.h"
#include "classfile/modified_utf8.h"

namespace minispot {
namespace {

using enum PoolTag;

uint16_t first_version_with(PoolTag tag) {
  switch (tag) {
    case MethodHandle:
    case MethodType:
    case InvokeDynamic: return kJava7;
    case Dynamic: return kJava11;
    default: return kJava1;
  }
}

bool may_handle(HandleKind kind, PoolTag member, uint16_t version) {
  switch (kind) {
    case HandleKind::GetField... HandleKind::PutStatic: return member == Fieldref;
    case HandleKind::InvokeVirtual:
    case HandleKind::NewInvokeSpecial: return member == Methodref;
    case HandleKind::InvokeStatic:
    case HandleKind::InvokeSpecial: return member == Methodref || (member == InterfaceMethodref && version >= kJava8);
    case HandleKind::InvokeInterface: return member == InterfaceMethodref;
  }
  return false;
}

void check_references(const PoolView& pool, size_t index, uint16_t version) {
  const PoolTag tag = pool.tag(index);
  // Only a module's descriptor has these.
  if (tag == Module || tag == Package) format_error("Unknown constant tag {}", static_cast<int>(tag));
  if (version < first_version_with(tag)) {
    format_error("Class file version does not support constant tag {}", static_cast<int>(tag));
  }
  switch (tag) {
    case Class:
    case String:
    case MethodType: expect_entry(pool, pool.text_index(index), Utf8, "a constant's text"); break;
    case NameAndType:
      expect_entry(pool, pool.name_index(index), Utf8, "a name");
      expect_entry(pool, pool.descriptor_index(index), Utf8, "a descriptor");
      break;
    case Fieldref:
    case Methodref:
    case InterfaceMethodref:
      expect_entry(pool, pool.member_class_index(index), Class, "a member's class");
      [[fallthrough]];
    case Dynamic:
    case InvokeDynamic: expect_entry(pool, pool.second(index), NameAndType, "a name and type"); break;
    case MethodHandle:
      if (!may_handle(pool.handle_kind(index), pool.tag(pool.handle_member_index(index)), version)) {
        format_error("Bad method handle at constant pool index {}", index);
      }
      break;
    default: break;
  }
}

void check_name_and_type(std::string_view name, std::string_view descriptor) {
  const bool is_method = descriptor.starts_with('(');
  const char* what = is_method ? "method" : "field";
  if (!(is_method ? is_valid_method_name(name) : is_valid_field_name(name))) {
    format_error("Illegal {} name \"{}\"", what, name);
  }
  bool is_valid = is_method ? is_valid_method_descriptor(descriptor) : is_valid_field_descriptor(descriptor);
  if (!is_valid || (is_method && name.starts_with('<') && !descriptor.ends_with('V'))) {
    refuse_descriptor(is_method ? "Method" : "Field", name, descriptor);
  }
}

void check_member(const PoolView& pool, size_t index) {
  const PoolTag tag = pool.tag(index);
  const std::string_view name = pool.member_name(index);
  const std::string_view descriptor = pool.member_descriptor(index);
  if (descriptor.starts_with('(') == (tag == Fieldref || tag == Dynamic)) {
    format_error("\"{}\" has the wrong kind of signature \"{}\"", name, descriptor);
  }
  if (tag == Methodref && name == "<clinit>") format_error("Bad method name at constant pool index {}", index);
}

void check_handle_name(const PoolView& pool, size_t index) {
  const HandleKind kind = pool.handle_kind(index);
  const bool is_constructor = pool.member_name(pool.handle_member_index(index)) == "<init>";
  if (kind >= HandleKind::InvokeVirtual && is_constructor != (kind == HandleKind::NewInvokeSpecial)) {
    format_error("Bad method name for the method handle at constant pool index {}", index);
  }
}

void check_text(const PoolView& pool, size_t index, uint16_t version) {
  switch (pool.tag(index)) {
    case Utf8:
      // Before Java 1.4, compilers could spend more bytes on a character than it needs.
      if (version >= kJava1_4 && !is_valid_modified_utf8(pool.utf8(index))) {
        format_error("Illegal UTF8 string in constant pool");
      }
      break;
    case Class:
      if (!is_valid_class_name(pool.class_name(index))) {
        format_error("Illegal class name \"{}\"", pool.class_name(index));
      }
      break;
    case MethodType:
      if (std::string_view type = pool.utf8(pool.text_index(index)); !is_valid_method_descriptor(type)) {
        format_error("Illegal method type \"{}\"", type);
      }
      break;
    case NameAndType:
      check_name_and_type(pool.utf8(pool.name_index(index)), pool.utf8(pool.descriptor_index(index)));
      break;
    case Fieldref:
    case Methodref:
    case InterfaceMethodref:
    case Dynamic:
    case InvokeDynamic: check_member(pool, index); break;
    case MethodHandle: check_handle_name(pool, index); break;
    default: break;
  }
}

}  // namespace

void refuse_descriptor(std::string_view what, std::string_view name, std::string_view descriptor) {
  for (const std::string_view piece : split(descriptor.substr(0, descriptor.rfind(';') + 1), ';')) {
    const size_t start = piece.find('L');
    if (start == std::string_view::npos || is_valid_class_name(piece.substr(start + 1))) continue;
    format_error("Class name is empty or contains illegal character in descriptor");
  }
  format_error("{} \"{}\" has illegal signature \"{}\"", what, name, descriptor);
}

bool is_loadable(PoolTag tag) { return (Integer <= tag && tag <= String) || (MethodHandle <= tag && tag <= Dynamic); }

void check_pool(const PoolView& pool, uint16_t major_version) {
  for (size_t index = 1; index < pool.count; index++) check_references(pool, index, major_version);
  for (size_t index = 1; index < pool.count; index++) check_text(pool, index, major_version);
}

}  // namespace minispot
