#include "runtime/code/frame_roots.h"

#include "runtime/code/frame.h"
#include "runtime/code/interpreter_frame.h"
#include "runtime/continuations/continuation_entry.h"

namespace minispot {
namespace {

void visit_decoded(Object*& pointer, RefVisitor visitor) {
  Ref reference = encode(pointer);
  visitor(reference);
  pointer = decode(reference);
}

void visit_compiled_frame(const Frame& frame, RefVisitor visitor) {
  if (frame.is_opened()) visitor(frame.slot<Ref>(CompiledFrame::kOpeningOffset));
  frame.compiled_method().debug_info.for_each_reference(frame.site(), [&](LiveReference reference) {
    void* address = frame.address_of(reference.location);
    if (reference.decoded) {
      visit_decoded(*static_cast<Object**>(address), visitor);
    } else {
      visitor(*static_cast<Ref*>(address));
    }
  });
}

// The caller has given these away, and the callee has no frame yet.
void visit_arguments_in_transit(const Frame& exit, RefVisitor visitor) {
  RegisterFile& registers = exit.register_file();
  for_each_argument(exit.entered_method(), [&](BasicType type, Location location) {
    if (type != BasicType::Reference) return;
    visitor(location.is_frame() ? exit.slot<Ref>(location.number) : reinterpret_cast<Ref&>(registers[location.gpr()]));
  });
}

}  // namespace

void visit_frame_roots(const Frame& frame, RefVisitor visitor) {
  if (frame.kind() == FrameKind::Interpreted) {
    InterpreterFrame(frame.fp()).visit_references(visitor);
  } else if (frame.kind() == FrameKind::Compiled) {
    visit_compiled_frame(frame, visitor);
  } else if (frame.kind() == FrameKind::ContinuationEntry) {
    visitor(ContinuationEntry::of_frame(frame.fp()).continuation);
  } else if (frame.is_entering_method()) {
    visit_arguments_in_transit(frame, visitor);
  }
}

[[gnu::flatten]] void visit_frame_roots(JavaThread& thread, RefVisitor visitor) {
  for (Frame frame = Frame::newest(thread); !frame.is_end(); frame = frame.caller()) visit_frame_roots(frame, visitor);
}

void visit_object_constants(CompiledMethod& code, RefVisitor visitor) {
  for (Ref& constant : code.object_constants) {
    // A store near code empties the processor's pipeline, so make only those that are needed.
    Ref moved = constant;
    visitor(moved);
    if (moved != constant) constant = moved;
  }
}

}  // namespace minispot
