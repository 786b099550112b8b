// The failed action comes from the instruction. The null expression is written by following its operands back to the
// instructions that pushed them (provenance.h). The words, and the limit on depth, are HotSpot's.
#include "jdk/stack/null_pointer_message.h"

#include "classfile/attributes.h"
#include "classfile/bytecodes.h"
#include "classfile/descriptor.h"
#include "classfile/flow.h"
#include "jdk/stack/provenance.h"
#include "runtime/classes/class.h"

namespace minispot {
namespace {

constexpr int kMaxExpressionDepth = 5;

std::string abbreviate(std::string type) {
  constexpr std::string_view kPackage = "java.lang.";
  bool is_familiar = type.starts_with("java.lang.Object") || type.starts_with("java.lang.String");
  return is_familiar ? type.substr(kPackage.size()) : type;
}

class MessageWriter {
 public:
  MessageWriter(const MethodBody& body, int bci)
      : body_(body), pool_(body.pool()), bci_(bci), before_(find_provenances(body, bci)) {}

  std::string message() const {
    BytecodeCursor at = instruction(bci_);
    std::string action = failed_action(at);
    if (action.empty()) return "";
    // What an instruction dereferences is always its deepest operand.
    int source = source_of(bci_, stack_effect(pool_, body_.code, bci_).popped - 1);
    std::optional<std::string> cause = expression(source, bci_, kMaxExpressionDepth);
    if (!cause) return action;
    std::string_view lead = is_invoke(instruction(source).op()) ? "the return value of " : "";
    return fmt::format("{} because {}\"{}\" is null", action, lead, *cause);
  }

 private:
  BytecodeCursor instruction(int bci) const { return BytecodeCursor(body_.code.bytecode(), bci); }

  // Of the operand that is `depth` slots below the top of the stack.
  int source_of(int bci, int depth) const {
    auto found = before_.find(bci);
    if (found == before_.end() || depth >= std::ssize(found->second.sources)) return kUnknownSource;
    return found->second.sources.rbegin()[depth];
  }

  std::string failed_action(const BytecodeCursor& at) const {
    Bytecode op = at.op();
    if (op >= Bytecode::iaload && op <= Bytecode::saload) {
      return fmt::format("Cannot load from {} array", element_name(op));
    }
    if (op >= Bytecode::iastore && op <= Bytecode::sastore) {
      return fmt::format("Cannot store to {} array", element_name(op));
    }
    switch (op) {
      case Bytecode::arraylength: return "Cannot read the array length";
      case Bytecode::athrow: return "Cannot throw exception";
      case Bytecode::monitorenter: return "Cannot enter synchronized block";
      case Bytecode::monitorexit: return "Cannot exit synchronized block";
      case Bytecode::getfield: return fmt::format("Cannot read field \"{}\"", pool_.member_name(at.pool_index()));
      case Bytecode::putfield: return fmt::format("Cannot assign field \"{}\"", pool_.member_name(at.pool_index()));
      case Bytecode::invokevirtual:
      case Bytecode::invokespecial:
      case Bytecode::invokeinterface:
        if (pool_.member_name(at.pool_index()) == "<init>") return "";
        return fmt::format("Cannot invoke \"{}\"", method_name(at.pool_index()));
      default: return "";
    }
  }

  static std::string_view element_name(Bytecode op) {
    BasicType type = element_type_of(op);
    if (type == BasicType::Reference) return "object";
    return type == BasicType::Byte ? "byte/boolean" : name_of(type);
  }

  // The value that the instruction at `source` pushes for the one at `user`, as source code would write it.
  std::optional<std::string> expression(int source, int user, int depth) const {
    if (source == kUnknownSource || depth == 0) return std::nullopt;
    BytecodeCursor at = instruction(source);
    auto operand = [&](int slot, int operand_depth) {
      return expression(source_of(source, slot), source, operand_depth);
    };
    switch (at.general_op()) {
      case Bytecode::iload:
      case Bytecode::aload: return local_name(at.local_index(), source, user);
      case Bytecode::aconst_null: return "null";
      case Bytecode::sipush: return std::to_string(at.int_constant());
      case Bytecode::iaload:
      case Bytecode::aaload:
        return fmt::format("{}[{}]", operand(1, depth - 1).value_or("..."), operand(0, depth).value_or("..."));
      case Bytecode::getstatic: return qualified_name(at.pool_index());
      case Bytecode::getfield: {
        std::optional<std::string> object = operand(0, depth - 1);
        return (object ? *object + "." : "").append(pool_.member_name(at.pool_index()));
      }
      case Bytecode::invokevirtual:
      case Bytecode::invokespecial:
      case Bytecode::invokestatic:
      case Bytecode::invokeinterface: return method_name(at.pool_index());
      default: return std::nullopt;
    }
  }

  std::string local_name(int local, int bci, int user) const {
    std::string_view declared = local_variable_name(body_.file(), body_.code, local, bci);
    if (!declared.empty()) return std::string(declared);
    if (!before_.at(user).may_be_written(local)) {
      int slot = 0;
      int position = body_.method->is_static() ? 1 : 0;
      for (BasicType type : body_.method->signature.arguments()) {
        if (slot == local) return position == 0 ? "this" : fmt::format("<parameter{}>", position);
        slot += slots_of(type);
        position++;
      }
    }
    return fmt::format("<local{}>", local);
  }

  std::string qualified_name(int member) const {
    std::string holder = dotted_name(pool_.class_name(pool_.member_class_index(member)));
    if (holder == "java.lang.Object" || holder == "java.lang.String") holder = abbreviate(holder);
    return fmt::format("{}.{}", holder, pool_.member_name(member));
  }

  std::string method_name(int member) const {
    std::string parameters;
    for (std::string_view parameter : Parameters(pool_.member_descriptor(member))) {
      parameters += (parameters.empty() ? "" : ", ") + abbreviate(source_type_name(parameter));
    }
    return fmt::format("{}({})", qualified_name(member), parameters);
  }

  const MethodBody& body_;
  const PoolView& pool_;
  int bci_;
  std::map<int, Provenance> before_;
};

}  // namespace

std::string null_pointer_message(const MethodBody& body, int bci) { return MessageWriter(body, bci).message(); }

}  // namespace minispot
