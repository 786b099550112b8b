#include "runtime/code/interpreter_frame.h"

#include <mutex>
#include <unordered_map>
#include <vector>

#include "classfile/bytecodes.h"
#include "classfile/flow.h"
#include "runtime/classes/class.h"
#include "runtime/code/profile.h"

namespace minispot {
namespace {

// The interpreter's slots carry no tags, so a flow analysis of the bytecode tells the collector which hold references.
// These are the ones before one instruction, each list in increasing order.
struct ReferenceMap {
  std::vector<uint16_t> locals;
  std::vector<uint16_t> stack;
};

std::vector<uint16_t> reference_slots(std::span<const BasicType> types) {
  std::vector<uint16_t> slots;
  for (size_t slot = 0; slot < types.size(); slot++) {
    if (types[slot] == BasicType::Reference) slots.push_back(static_cast<uint16_t>(slot));
  }
  return slots;
}

ReferenceMap analyze(const MethodBody& body, int bci) {
  Arena arena;
  FrameShapes shapes(arena, body.pool(), *body.info);
  if (!shapes.is_consistent()) fatal("the operand stack of {} is inconsistent", body.method->log_name());
  FrameShape shape = shapes.before(bci);
  return {reference_slots(shape.locals), reference_slots(shape.stack)};
}

// Deep stacks repeat a few instructions, and most frames are still there at the next collection.
std::unordered_map<uint64_t, ReferenceMap> reference_maps;
std::mutex reference_maps_lock;

const ReferenceMap& reference_map_at(const MethodBody& body, int bci) {
  std::lock_guard guard(reference_maps_lock);
  auto [position, is_new] = reference_maps.try_emplace(uint64_t{low_address(&body)} << 32 | static_cast<uint32_t>(bci));
  if (is_new) position->second = analyze(body, bci);
  return position->second;
}

Ref& as_reference(uint64_t& slot) { return *reinterpret_cast<Ref*>(&slot); }

void visit_native_arguments(const InterpreterFrame& frame, RefVisitor visitor) {
  int slot = 0;
  for (BasicType type : frame.method()->signature.arguments()) {
    if (type == BasicType::Reference) visitor(as_reference(frame.local(slot)));
    slot += slots_of(type);
  }
}

void visit_locals_and_stack(const InterpreterFrame& frame, RefVisitor visitor) {
  const ReferenceMap& map = reference_map_at(frame.body(), frame.bci());
  for (int slot : map.locals) visitor(as_reference(frame.local(slot)));
  // The instruction may have popped its operands.
  const int depth = frame.stack_depth();
  for (int slot : map.stack) {
    if (slot < depth) visitor(as_reference(frame.stack(slot)));
  }
}

}  // namespace

int InterpreterFrame::local_count_of(const MethodBody& body) {
  return body.method->has_bytecode() ? body.code.max_locals : body.method->signature.slots;
}

void InterpreterFrame::initialize(MethodBody& body, int bci, int monitor_count, int stack_depth,
                                  std::byte* final_fp) const {
  // The method may have run only inlined, and the interpreter counts without looking.
  counters_of(body);
  at<MethodBody*>(kBodyOffset) = &body;
  at<uint32_t>(kPoolCellsOffset) = low_address(body.edition->cells);
  at<std::byte*>(kStackTopOffset) = final_fp - size_for(local_count(), monitor_count, stack_depth);
  set_monitor_count(monitor_count);
  set_bci(bci);
}

BytecodeCursor InterpreterFrame::instruction() const { return BytecodeCursor(body().code.bytecode(), bci()); }

int InterpreterFrame::bci() const {
  if (!method()->has_bytecode()) return 0;
  return static_cast<int>(at<const uint8_t*>(kInstructionOffset) - body().code.bytes);
}

void InterpreterFrame::set_bci(int bci) const { at<const uint8_t*>(kInstructionOffset) = body().code.bytes + bci; }

int InterpreterFrame::stack_depth() const {
  std::byte* bottom = fp_ - size_for(local_count(), monitor_count(), 0);
  return static_cast<int>((bottom - at<std::byte*>(kStackTopOffset)) / kSlotSize);
}

void InterpreterFrame::set_stack_depth(int depth) const {
  at<std::byte*>(kStackTopOffset) = fp_ - size_for(local_count(), monitor_count(), depth);
}

void InterpreterFrame::visit_references(RefVisitor visitor) const {
  for (int index = 0; index < monitor_count(); index++) visitor(monitor(index));
  if (method()->has_bytecode()) {
    visit_locals_and_stack(*this, visitor);
  } else {
    visit_native_arguments(*this, visitor);
  }
}

void forget_interpreter_reference_maps() {
  std::lock_guard guard(reference_maps_lock);
  reference_maps.clear();
}

}  // namespace minispot
