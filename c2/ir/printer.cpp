#include "c2/ir/printer.h"

#include <fmt/core.h>

#include "c2/ir/frame_state.h"
#include "runtime/classes/class.h"

namespace minispot::c2 {
namespace {

std::string name_of(const Node* node) {
  if (node == nullptr) return "_";
  if (!node->is_constant()) return "v" + std::to_string(node->id);
  if (node->integer()) return fmt::format("{}{}", *node->integer(), node->kind() == Kind::Long ? "L" : "");
  if (node->real()) return fmt::format("{}{}", *node->real(), node->kind() == Kind::Float ? "f" : "d");
  return node->type.is_null() ? "null" : fmt::format("{}#{}", node->type.klass->name, node->details.number);
}

std::string details_of(const Node* node) {
  const Details& details = node->details;
  switch (node->op) {
    case Op::Parameter:
    case Op::OsrLocal:
    case Op::OsrStack:
    case Op::OsrMonitor:
    case Op::LoadImmutable: return fmt::format("[{}]", details.number);
    case Op::HasType: return fmt::format("[{}]", details.type->to_string());
    case Op::LoadField:
    case Op::StoreField: return fmt::format("[{}.{}]", details.field->holder->name, details.field->name);
    case Op::Call: return fmt::format("[{}]", details.call->method->log_name());
    case Op::Guard: return fmt::format("[{}, else {}]", details.expected, name_of(details.trap));
    case Op::Trap: return fmt::format("[{}]", name_of(details.trap));
    case Op::FrameState: return fmt::format("[{} @ {}]", details.shape->body->method->log_name(), details.shape->bci);
    default: return details.basic_type == BasicType::Void ? "" : fmt::format("[{}]", name_of(details.basic_type));
  }
}

class GraphPrinter {
 public:
  explicit GraphPrinter(const Graph& graph) : printed_(graph.node_limit()) {
    for (const Block* block : graph.blocks()) print(block);
  }

  std::string text;

 private:
  void print(const Block* block) {
    text += fmt::format("B{}:", block->id);
    for (const Block* predecessor : block->predecessors) text += fmt::format(" <- B{}", predecessor->id);
    text += fmt::format("  frequency {:.3g}{}\n", block->frequency, block->is_loop_header() ? ", loop" : "");
    for (const Node* phi : block->phis) print_line(phi);
    for (const Node* node : block->nodes()) {
      if (node->is(Op::Goto)) print_phi_inputs(block);
      for (const Node* input : node->inputs()) print_floating(input);
      print_line(node);
    }
    for (size_t i = 0; i < block->successors.size(); i++) {
      text += fmt::format("    -> B{} ({:.3g})\n", block->successors[i]->id, block->probabilities[i]);
    }
  }

  void print_phi_inputs(const Block* from) {
    const Block* to = from->successors[0];
    for (const Node* phi : to->phis) print_floating(phi->in(to->index_of_predecessor(from)));
  }

  void print_floating(const Node* node) {
    if (node == nullptr || node->is_fixed() || node->is_constant() || printed_[node->id]) return;
    printed_[node->id] = true;
    for (const Node* input : node->inputs()) print_floating(input);
    print_line(node);
  }

  void print_line(const Node* node) { text.append("  ").append(to_string(node)).append("\n"); }

  std::vector<bool> printed_;
};

}  // namespace

std::string to_string(const Node* node) {
  if (node->is_constant()) return name_of(node);
  std::string text = fmt::format("{} = {}{}", name_of(node), name_of(node->op), details_of(node));
  for (const Node* input : node->inputs()) text.append(" ").append(name_of(input));
  if (node->details.ordered) text += " ordered";
  if (node->kind() != Kind::Void) text += " : " + node->type.to_string();
  return text;
}

std::string to_string(const Graph& graph) { return GraphPrinter(graph).text; }

}  // namespace minispot::c2
