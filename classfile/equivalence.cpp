#include "classfile/equivalence.h"

#include <algorithm>

#include "classfile/bytecodes.h"

namespace minispot {
namespace {

class CodeComparison {
 public:
  CodeComparison(const ClassFile& file, const ClassFile& other) : file_(file), other_(other) {}

  bool is_same_instruction(const BytecodeCursor& at, const BytecodeCursor& other) {
    if (at.bytes().front() != other.bytes().front()) return false;
    if (!names_pool_entry(at.op())) return std::ranges::equal(at.bytes(), other.bytes());
    const bool has_same_rank = at.op() != Bytecode::multianewarray || at.dimensions() == other.dimensions();
    return has_same_rank && is_same_entry(at.pool_index(), other.pool_index());
  }

  bool is_same_handler(const HandlerEntry& entry, const HandlerEntry& other) {
    return entry.start == other.start && entry.end == other.end && entry.handler == other.handler &&
           is_same_entry(entry.catch_type_index, other.catch_type_index);
  }

 private:
  bool is_same_entry(uint16_t index, uint16_t other_index) {
    const PoolView& pool = file_.pool;
    const PoolView& other = other_.pool;
    if (pool.tag(index) != other.tag(other_index)) return false;
    const auto has_same_second = [&] { return is_same_entry(pool.second(index), other.second(other_index)); };
    switch (pool.tag(index)) {
      case PoolTag::Class:
      case PoolTag::String:
      case PoolTag::MethodType: return is_same_entry(pool.text_index(index), other.text_index(other_index));
      case PoolTag::Fieldref:
      case PoolTag::Methodref:
      case PoolTag::InterfaceMethodref:
      case PoolTag::NameAndType: return is_same_entry(pool.first(index), other.first(other_index)) && has_same_second();
      case PoolTag::MethodHandle:
        return pool.handle_kind(index) == other.handle_kind(other_index) &&
               is_same_entry(pool.handle_member_index(index), other.handle_member_index(other_index));
      case PoolTag::Dynamic:
      case PoolTag::InvokeDynamic:
        return has_same_second() && is_same_bootstrap(file_.bootstrap_methods[pool.bootstrap_position(index)],
                                                      other_.bootstrap_methods[other.bootstrap_position(other_index)]);
      default: return std::ranges::equal(pool.literal(index), other.literal(other_index));
    }
  }

  // A dynamic constant may be its own argument, so beyond some number they count as different.
  bool is_same_bootstrap(const BootstrapMethod& method, const BootstrapMethod& other) {
    if (bootstraps_left_-- <= 0 || method.arguments.size() != other.arguments.size()) return false;
    for (size_t i = 0; i < method.arguments.size(); i++) {
      if (!is_same_entry(method.arguments[i], other.arguments[i])) return false;
    }
    return is_same_entry(method.handle_index, other.handle_index);
  }

  const ClassFile& file_;
  const ClassFile& other_;
  int bootstraps_left_ = 500;
};

}  // namespace

bool is_same_code(const ClassFile& file, const CodeInfo& code, const ClassFile& other_file,
                  const CodeInfo& other_code) {
  if (code.length != other_code.length || code.max_locals != other_code.max_locals) return false;
  CodeComparison comparison(file, other_file);
  for (BytecodeCursor at(code.bytecode()); !at.done(); at.advance()) {
    if (!comparison.is_same_instruction(at, BytecodeCursor(other_code.bytecode(), at.bci()))) return false;
  }
  return std::ranges::equal(
      code.handlers(), other_code.handlers(),
      [&](const HandlerEntry& entry, const HandlerEntry& other) { return comparison.is_same_handler(entry, other); });
}

}  // namespace minispot
