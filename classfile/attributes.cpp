#include "classfile/attributes.h"

#include "classfile/byte_reader.h"

namespace minispot {
namespace {

// Reads a table of rows that starts with their number.
template <typename Row, typename ReadRow>
std::vector<Row> read_rows(std::optional<ByteSpan> contents, ReadRow read_row) {
  if (!contents) return {};
  ByteReader reader(*contents);
  std::vector<Row> rows(reader.u2());
  for (Row& row : rows) row = read_row(reader);
  return rows;
}

// A method may split its debug tables over several attributes.
template <typename VisitRow>
void for_each_debug_row(const ClassFile& file, const CodeInfo& code, std::string_view table, VisitRow visit_row) {
  for_each_attribute(file, code.attributes, [&](std::string_view name, ByteSpan contents) {
    if (name != table) return;
    ByteReader reader(contents);
    for (int left = reader.u2(); left > 0; left--) visit_row(reader);
  });
}

// In older files, these attributes have no meaning and are not checked.
std::optional<ByteSpan> find_java5_attribute(const ClassFile& file, AttributeTable table, std::string_view name) {
  return file.major_version >= kJava5 ? find_attribute(file, table, name) : std::nullopt;
}

}  // namespace

std::optional<ByteSpan> find_attribute(const ClassFile& file, AttributeTable table, std::string_view name) {
  std::optional<ByteSpan> found;
  for_each_attribute(file, table, [&](std::string_view each, ByteSpan contents) {
    if (!found && each == name) found = contents;
  });
  return found;
}

uint16_t generic_signature_index(const ClassFile& file, AttributeTable table) {
  std::optional<ByteSpan> contents = find_java5_attribute(file, table, "Signature");
  return contents ? read_u2(contents->data()) : 0;
}

IndexList declared_exceptions(const ClassFile& file, const MethodInfo& method) {
  std::optional<ByteSpan> contents = find_attribute(file, method.attributes, "Exceptions");
  return contents ? IndexList(contents->data()) : IndexList();
}

std::optional<std::vector<MethodParameter>> method_parameters(const ClassFile& file, const MethodInfo& method) {
  std::optional<ByteSpan> contents = find_attribute(file, method.attributes, "MethodParameters");
  if (!contents) return std::nullopt;
  ByteReader reader(*contents);
  std::vector<MethodParameter> parameters(reader.u1());
  for (MethodParameter& parameter : parameters) parameter = {reader.u2(), reader.u2()};
  return parameters;
}

std::vector<InnerClass> inner_classes(const ClassFile& file) {
  constexpr uint16_t kMeaningful = AccessFlags::kOfClass | AccessFlags::kVisibility | AccessFlags::kStatic;
  return read_rows<InnerClass>(find_attribute(file, file.attributes, "InnerClasses"), [&](ByteReader& reader) {
    InnerClass row{reader.u2(), reader.u2(), reader.u2(), {reader.u2()}};
    row.access.bits &= kMeaningful;
    if (row.access.is_interface()) row.access.bits |= AccessFlags::kAbstract;
    return row;
  });
}

std::optional<InnerClass> own_inner_class_entry(const ClassFile& file) {
  for (const InnerClass& entry : inner_classes(file)) {
    if (entry.inner_class_index != 0 && file.pool.class_name(entry.inner_class_index) == file.name()) return entry;
  }
  return std::nullopt;
}

std::optional<EnclosingMethod> enclosing_method(const ClassFile& file) {
  std::optional<ByteSpan> contents = find_java5_attribute(file, file.attributes, "EnclosingMethod");
  if (!contents) return std::nullopt;
  ByteReader reader(*contents);
  return EnclosingMethod{reader.u2(), reader.u2()};
}

std::vector<RecordComponent> record_components(const ClassFile& file) {
  if (!file.is_record) return {};
  return read_rows<RecordComponent>(find_attribute(file, file.attributes, "Record"), [&](ByteReader& reader) {
    RecordComponent component{reader.u2(), reader.u2(), {}};
    component.attributes.offset = static_cast<uint32_t>(reader.position() - file.bytes.data());
    read_attributes(reader, file.pool, [](std::string_view /*name*/, ByteSpan /*contents*/) {});
    return component;
  });
}

ByteSpan written_bytecode(const ClassFile& file, const MethodInfo& method) {
  ByteReader reader(*find_attribute(file, method.attributes, "Code"));
  reader.u4();  // max_stack and max_locals.
  return reader.take(reader.u4());
}

std::vector<LineStart> line_starts(const ClassFile& file, const CodeInfo& code) {
  std::vector<LineStart> rows;
  for_each_debug_row(file, code, "LineNumberTable", [&](ByteReader& row) { rows.push_back({row.u2(), row.u2()}); });
  return rows;
}

int line_number_at(const ClassFile& file, const CodeInfo& code, int bci) {
  bci = std::max(code.original_bci(bci), 0);
  int best_start = -1;
  int best_line = -1;
  for_each_debug_row(file, code, "LineNumberTable", [&](ByteReader& row) {
    const int start = row.u2();
    const int line = row.u2();
    // As in HotSpot: of the rows that start at one place, the first is for that instruction, the last for the rest.
    if (start <= bci && start >= best_start && best_start != bci) {
      best_start = start;
      best_line = line;
    }
  });
  return best_line;
}

std::vector<LocalVariable> local_variables(const ClassFile& file, const CodeInfo& code, std::string_view table) {
  std::vector<LocalVariable> variables;
  for_each_debug_row(file, code, table, [&](ByteReader& row) {
    variables.push_back({row.u2(), row.u2(), row.u2(), row.u2(), row.u2()});
  });
  return variables;
}

std::string_view local_variable_name(const ClassFile& file, const CodeInfo& code, int slot, int bci) {
  bci = code.original_bci(bci);
  for (const LocalVariable& variable : local_variables(file, code)) {
    if (variable.slot == slot && variable.covers(bci)) {
      return file.pool.utf8(variable.name_index);
    }
  }
  return {};
}

}  // namespace minispot
