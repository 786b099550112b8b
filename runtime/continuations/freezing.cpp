// From the stack to the chunk. One walk plans it all, by the addresses of slots, so the plan survives the collection
// that making room may bring about.
#include <cstring>

#include "runtime/classes/class.h"
#include "runtime/classes/known_classes.h"
#include "runtime/classes/loading.h"
#include "runtime/code/code_keepers.h"
#include "runtime/code/interpreter_frame.h"
#include "runtime/continuations/chunk_records.h"
#include "runtime/continuations/continuation_entry.h"
#include "runtime/continuations/stack_chunk.h"
#include "runtime/threads/allocation.h"
#include "runtime/threads/java_thread.h"

namespace minispot {
namespace {

// Enough for the usual yield, in the Freezer's own buffer.
constexpr size_t kUsualFrames = 16;
constexpr size_t kUsualReferences = 48;

std::byte* lowest_byte_of_newest(const Frame& frame) {
  if (frame.kind() == FrameKind::Interpreted) {
    const InterpreterFrame native(frame.fp());
    return frame.fp() - InterpreterFrame::size_for(InterpreterFrame::local_count_of(*native.method()), 0, 0);
  }
  return frame.fp() + (frame.exit_kind() == ExitKind::Call ? ExitFrame::kKindOffset : ExitFrame::kRegisterFileOffset);
}

// Gives the array in that field room for `wanted` more elements before the index in `start_field`. A first array fits
// exactly, since most threads park at one place. A large one goes once it is mostly empty.
void make_room_in(JavaThread& thread, Handle<Object> chunk, int32_t field, int32_t start_field, Class& element,
                  size_t wanted) {
  constexpr size_t kSmallEnoughToKeep = 256;
  const Array* old = chunk->get_ref<Array>(field);
  const size_t capacity = old != nullptr ? old->length() : 0;
  const size_t used = capacity - chunk->get<int32_t>(start_field);
  const size_t needed = used + wanted;
  if (old != nullptr && needed <= capacity && capacity <= std::max(4 * needed, kSmallEnoughToKeep)) return;

  const size_t length = old != nullptr ? needed + needed / 2 : needed;
  Array* fresh = new_array(thread, array_class_of(thread, element), static_cast<int32_t>(length));
  if (used != 0) {
    const int32_t* source = chunk->get_ref<Array>(field)->data<int32_t>() + capacity - used;
    std::copy_n(source, used, fresh->data<int32_t>() + length - used);
    if (!element.is_primitive()) mark_cards(fresh->data<Ref>(), length * sizeof(Ref));
  }
  chunk->put_ref(field, fresh);
  chunk->put(start_field, static_cast<int32_t>(length - used));
}

std::span<const LockEntry> own_locks(const JavaThread& thread, const ContinuationEntry& entry) {
  return entry.carries_locks ? thread.locks.entries().subspan(entry.outer_locks) : std::span<LockEntry>();
}

}  // namespace

Object* chunk_of(const Object* continuation) { return continuation->get_ref(known_fields.Continuation_tail); }

uint32_t stack_bytes_of(const Object* chunk) { return chunk->get<uint32_t>(known_fields.StackChunk_stackBytes); }

MonitorWait* monitor_wait_of(const Object* chunk) {
  return chunk->get<MonitorWait*>(known_fields.StackChunk_monitorWait);
}

void set_monitor_wait(Object* chunk, MonitorWait* wait) { chunk->put(known_fields.StackChunk_monitorWait, wait); }

Freezer::Freezer(JavaThread& thread, CodeAddress resume)
    : thread_(thread), entry_(*thread.continuation), handles_(thread), can_freeze_(plan(resume)) {}

[[gnu::flatten]] bool Freezer::plan(CodeAddress resume) {
  resume_ = resume;
  planned_gap_ = entry_.gap;
  frames_.clear();
  references_.clear();
  frames_.reserve(kUsualFrames);
  references_.reserve(kUsualReferences);
  Frame frame = Frame::exit_at(thread_.exit_frame);
  if (resume != nullptr) plan_frame(frame, lowest_byte_of_newest(frame), resume);
  for (frame = frame.caller(); frame.kind() != FrameKind::ContinuationEntry; frame = frame.caller()) {
    const bool is_bytecode =
        frame.kind() == FrameKind::Interpreted && InterpreterFrame(frame.fp()).method()->has_bytecode();
    if (!is_bytecode && frame.kind() != FrameKind::Compiled) return false;
    plan_frame(frame, frame.sp(), nullptr);
  }
  ASSERT(frames_.back().fp == entry_.base() - entry_.gap);
  return true;
}

void Freezer::plan_frame(const Frame& frame, std::byte* sp, CodeAddress pc) {
  const auto add_slot = [&](void* slot, bool is_decoded) {
    const bool is_null = is_decoded ? *static_cast<Object**>(slot) == nullptr : *static_cast<Ref*>(slot) == 0;
    const auto offset = static_cast<int32_t>(static_cast<std::byte*>(slot) - frame.fp());
    if (!is_null) references_.push_back({slot, offset + (is_decoded ? RecordHeader::kDecoded : 0)});
  };
  uint8_t traits = pc != nullptr ? RecordHeader::kExit | RecordHeader::kNeedsCaller : 0;
  CompiledMethod* code = nullptr;
  if (frame.kind() == FrameKind::Compiled) {
    code = &frame.compiled_method();
    traits |= RecordHeader::kCompiled;
    if (code->method->signature.count > kArgumentGprCount) traits |= RecordHeader::kNeedsCaller;
    code->debug_info.for_each_reference(frame.site(), [&](LiveReference reference) {
      add_slot(frame.address_of(reference.location), reference.decoded);
    });
    references_.push_back({nullptr, static_cast<int32_t>(low_address(code))});  // for the code's keeper
  } else if (frame.kind() == FrameKind::Interpreted) {
    const InterpreterFrame interpreted(frame.fp());
    traits |= RecordHeader::kInterpreted;
    interpreted.visit_references([&](Ref& slot) { add_slot(&slot, /*is_decoded=*/false); });
    const Class& holder = *interpreted.method()->holder;
    if (holder.root_group != nullptr) references_.push_back({holder.mirror_slot, RecordHeader::kNowhere});
  }
  frames_.push_back({sp, frame.fp(), pc, code, static_cast<uint32_t>(references_.size()), traits});
}

size_t Freezer::record_ints() const {
  const size_t locks = own_locks(thread_, entry_).size();
  const size_t frame_bytes = frames_.back().fp - frames_.front().sp + kWordSize - (frames_.size() - 1) * kWordSize;
  const size_t records = frames_.size() + (locks != 0 ? 1 : 0);
  return records * RecordHeader::kInts + references_.size() + locks + frame_bytes / sizeof(int32_t);
}

void Freezer::make_room() {
  make_room_for_plan();
  // At a safepoint, another thread's walk of this stack may have thawed more.
  while (entry_.gap != planned_gap_) {
    plan(resume_);
    make_room_for_plan();
  }
}

void Freezer::make_room_for_plan() {
  for (const PlannedFrame& frame : frames_) {
    if (frame.code == nullptr) continue;
    references_[frame.references_end - 1].slot = handles_.keep(keeper_of(thread_, *frame.code)).slot();
  }
  const Handle<Object> chunk = handles_.keep(chunk_of(decode(entry_.continuation)));
  if (!chunk) chunk.set(new_instance(thread_, known_class(KnownClass::StackChunk)));
  make_room_in(thread_, chunk, known_fields.StackChunk_records, known_fields.StackChunk_sp,
               *primitive_class(BasicType::Int), record_ints());
  chunk->put(known_fields.StackChunk_bottom, chunk->get_ref<Array>(known_fields.StackChunk_records)->length());
  make_room_in(thread_, chunk, known_fields.StackChunk_references, known_fields.StackChunk_firstReference,
               *known_class(KnownClass::Object), references_.size() + own_locks(thread_, entry_).size());
  Object* continuation = decode(entry_.continuation);
  if (chunk_of(continuation) == nullptr) continuation->put_ref(known_fields.Continuation_tail, chunk.get());
}

void Freezer::freeze() {
  GUARANTEE(entry_.gap == planned_gap_);
  Object* chunk = chunk_of(decode(entry_.continuation));
  const std::span<const LockEntry> locks = own_locks(thread_, entry_);
  const size_t reference_count = references_.size() + locks.size();
  ChunkCursor at(chunk);
  at.record -= static_cast<int32_t>(record_ints());
  at.reference -= static_cast<int32_t>(reference_count);
  at.stack_bytes += frames_.back().fp - frames_.front().sp + kFrameLinkSize;
  at.save_in(chunk);
  Ref* next_reference = at.references + at.reference;
  mark_cards(next_reference, reference_count * sizeof(Ref));

  const auto begin_record = [&](size_t frame_bytes, size_t references, uint8_t traits) -> RecordHeader& {
    RecordHeader& header = at.header();
    header = {static_cast<uint32_t>(frame_bytes), static_cast<uint32_t>(references), traits};
    at.record += static_cast<int32_t>(header.record_ints());
    return header;
  };
  if (!locks.empty()) {
    int32_t* place = begin_record(0, locks.size(), RecordHeader::kLocks).places();
    for (const LockEntry& lock : locks) {
      *next_reference++ = lock.object;
      *place++ = static_cast<int32_t>(lock.is_recursive);
    }
    thread_.locks.top -= locks.size();
  }

  uint32_t reference = 0;
  for (const PlannedFrame& frame : frames_) {
    const std::byte* const start = frame.sp - kWordSize;
    if ((frame.traits & RecordHeader::kInterpreted) != 0) InterpreterFrame(frame.fp).move_stack_top(frame.fp, nullptr);
    RecordHeader& header = begin_record(frame.fp - start, frame.references_end - reference, frame.traits);
    for (int32_t* place = header.places(); reference < frame.references_end; reference++) {
      const auto [slot, planned_place] = references_[reference];
      const bool is_decoded = (planned_place & RecordHeader::kDecoded) != 0;
      *next_reference++ = is_decoded ? encode(*static_cast<Object**>(slot)) : *static_cast<Ref*>(slot);
      *place++ = planned_place;
    }
    std::memcpy(header.frame(), start, header.frame_bytes);
    if (frame.pc != nullptr) std::memcpy(header.frame(), &frame.pc, sizeof(frame.pc));
  }
}

}  // namespace minispot
