// From the stack to the chunk. One walk measures the frames, and another copies them once there is room.
#include <cstring>

#include "heap/element_copy.h"
#include "runtime/classes/class.h"
#include "runtime/classes/known_classes.h"
#include "runtime/classes/loading.h"
#include "runtime/code/code_keepers.h"
#include "runtime/code/interpreter_frame.h"
#include "runtime/continuations/chunk_records.h"
#include "runtime/continuations/continuation_entry.h"
#include "runtime/continuations/record_shapes.h"
#include "runtime/continuations/stack_chunk.h"
#include "runtime/memory/allocation.h"
#include "runtime/threads/java_thread.h"

namespace minispot {
namespace {

std::byte* lowest_byte_of_newest(const Frame& frame) {
  if (frame.kind() == FrameKind::Interpreted) {
    const InterpreterFrame native(frame.fp());
    return frame.fp() - InterpreterFrame::size_for(InterpreterFrame::local_count_of(native.body()), 0, 0);
  }
  return frame.fp() + (frame.exit_kind() == ExitKind::Call ? ExitFrame::kKindOffset : ExitFrame::kRegisterFileOffset);
}

Ref reference_at(const std::byte* fp, int32_t place) {
  if ((place & RecordHeader::kDecoded) == 0) return *reinterpret_cast<const Ref*>(fp + place);
  return encode(*reinterpret_cast<Object* const*>(fp + place - RecordHeader::kDecoded));
}

std::span<const LockEntry> own_locks(const JavaThread& thread, const ContinuationEntry& entry) {
  return entry.carries_locks ? thread.locks.entries().subspan(entry.outer_locks) : std::span<LockEntry>();
}

RecordHeader header_for(const RecordShape& shape, const std::byte* sp, const std::byte* fp) {
  return {static_cast<uint32_t>(fp - sp + kWordSize), static_cast<uint32_t>(shape.reference_count()), shape.traits};
}

// Each of these two moves the cursor past the record.
void write_locks(ChunkCursor& at, std::span<const LockEntry> locks) {
  RecordHeader& header = at.header() = {0, static_cast<uint32_t>(locks.size()), RecordHeader::kLocks};
  int32_t* place = header.places();
  for (const LockEntry& lock : locks) {
    at.references[at.reference++] = lock.object;
    *place++ = static_cast<int32_t>(lock.is_recursive);
  }
  at.record += static_cast<int32_t>(header.record_ints());
}

void write_frame(ChunkCursor& at, const RecordShape& shape, std::byte* sp, std::byte* fp) {
  const RecordHeader header = header_for(shape, sp, fp);
  at.header() = header;
  int32_t* place = at.header().places();
  Ref* reference = at.references + at.reference;
  at.record += static_cast<int32_t>(header.record_ints());
  at.reference += header.reference_count;
  at.stack_bytes += fp - sp + kFrameLinkSize;
  for (const int32_t each : shape.places) {
    *place++ = each;
    *reference++ = reference_at(fp, each);
  }
  if (shape.code != nullptr) {
    *place++ = static_cast<int32_t>(low_address(shape.code));
    *reference = living_keeper(*shape.code);
  } else if (shape.holder != nullptr) {
    *place++ = RecordHeader::kNowhere;
    *reference = *shape.holder;
  }
  if ((header.traits & RecordHeader::kInterpreted) != 0) InterpreterFrame(fp).move_stack_top(fp, nullptr);
  copy_frame_bytes(place, sp - kWordSize, header.frame_bytes);
  if ((header.traits & RecordHeader::kExit) != 0) std::memcpy(place, &shape.pc, sizeof(shape.pc));
}

// A large array goes once it is mostly empty.
bool suits(const Array* array, size_t free, size_t wanted) {
  constexpr size_t kSmallEnoughToKeep = 256;
  if (array == nullptr || free < wanted) return false;
  const size_t capacity = array->length();
  return capacity <= kSmallEnoughToKeep || capacity <= 4 * (capacity - free + wanted);
}

// Gives the array in that field room for `wanted` more elements before the index in `start_field`. A first array fits
// exactly, since most threads park at one place.
void make_room_in(JavaThread& thread, Handle<Object> chunk, int32_t field, int32_t start_field, Class& element,
                  size_t wanted) {
  const Array* old = chunk->get_ref<Array>(field);
  if (suits(old, chunk->get<int32_t>(start_field), wanted)) return;
  const size_t capacity = old != nullptr ? old->length() : 0;
  const size_t used = capacity - chunk->get<int32_t>(start_field);
  const size_t needed = used + wanted;
  const size_t length = old != nullptr ? needed + needed / 2 : needed;
  Array* fresh = new_array(thread, array_class_of(thread, element), static_cast<int32_t>(length));
  if (used != 0) {
    const int32_t* source = chunk->get_ref<Array>(field)->data<int32_t>() + capacity - used;
    const auto copy = element.is_primitive() ? copy_whole_elements : copy_references;
    copy(fresh->data<int32_t>() + length - used, source, used * sizeof(int32_t));
  }
  chunk->put_ref(field, fresh);
  chunk->put(start_field, static_cast<int32_t>(length - used));
}

}  // namespace

Object* chunk_of(const Object* continuation) { return continuation->get_ref(known_fields.Continuation_tail); }

uint32_t stack_bytes_of(const Object* chunk) { return chunk->get<uint32_t>(known_fields.StackChunk_stackBytes); }

MonitorWait* monitor_wait_of(const Object* chunk) {
  return chunk->get<MonitorWait*>(known_fields.StackChunk_monitorWait);
}

void set_monitor_wait(Object* chunk, MonitorWait* wait) { chunk->put(known_fields.StackChunk_monitorWait, wait); }

Freezer::Freezer(JavaThread& thread, CodeAddress resume)
    : thread_(thread), entry_(*thread.continuation), resume_(resume), can_freeze_(measure()) {}

template <typename Visit>
bool Freezer::for_each_frame(Visit visit) const {
  RecordShapes& shapes = RecordShapes::of(thread_);
  std::byte* newest = thread_.exit_frame;
  if (resume_ != nullptr) {
    const Frame frame = Frame::exit_at(newest);
    visit(shapes.of_newest(frame, resume_), lowest_byte_of_newest(frame), newest);
  } else {
    newest = *reinterpret_cast<std::byte**>(newest + kCallerFpOffset);
  }
  const std::byte* const oldest = entry_.base() - entry_.gap;
  for (std::byte* callee = newest; callee != oldest;) {
    std::byte* const sp = callee + kFrameLinkSize;
    std::byte* const fp = *reinterpret_cast<std::byte**>(callee + kCallerFpOffset);
    const RecordShape* shape = shapes.known_at(*reinterpret_cast<CodeAddress*>(callee + kReturnAddressOffset));
    if (shape == nullptr) [[unlikely]] {
      shape =
          shapes.learn(callee == thread_.exit_frame ? Frame::exit_at(callee).caller() : Frame::suspended_at(fp, sp));
      if (shape == nullptr) return false;
    }
    visit(*shape, sp, fp);
    callee = fp;
  }
  return true;
}

[[gnu::flatten]] bool Freezer::measure() {
  const size_t locks = own_locks(thread_, entry_).size();
  size_t ints = locks != 0 ? RecordHeader::kInts + locks : 0;
  size_t references = locks;
  bool lacks_keeper = false;
  const bool can_freeze = for_each_frame([&](const RecordShape& shape, std::byte* sp, std::byte* fp) {
    ints += header_for(shape, sp, fp).record_ints();
    references += shape.reference_count();
    lacks_keeper |= shape.code != nullptr && living_keeper(*shape.code) == 0;
  });
  gap_ = entry_.gap;
  record_ints_ = ints;
  reference_count_ = references;
  lacks_keeper_ = lacks_keeper;
  return can_freeze;
}

bool Freezer::has_room() const {
  const Object* chunk = chunk_of(decode(entry_.continuation));
  const auto has_room_in = [&](int32_t field, int32_t start_field, size_t wanted) {
    return suits(chunk->get_ref<Array>(field), chunk->get<int32_t>(start_field), wanted);
  };
  return chunk != nullptr && !lacks_keeper_ &&
         has_room_in(known_fields.StackChunk_records, known_fields.StackChunk_sp, record_ints_) &&
         has_room_in(known_fields.StackChunk_references, known_fields.StackChunk_firstReference, reference_count_);
}

void Freezer::make_room() {
  if (!keepers_) keepers_.emplace(thread_);
  for (Frame frame = Frame::newest(thread_); frame.kind() != FrameKind::ContinuationEntry; frame = frame.caller()) {
    if (frame.kind() == FrameKind::Compiled) keepers_->keep(keeper_of(thread_, frame.compiled_method()));
  }
  const Handle<Object> chunk = keepers_->keep(chunk_of(decode(entry_.continuation)));
  if (!chunk) chunk.set(new_instance(thread_, known_class(KnownClass::StackChunk)));
  make_room_in(thread_, chunk, known_fields.StackChunk_records, known_fields.StackChunk_sp,
               *primitive_class(BasicType::Int), record_ints_);
  chunk->put(known_fields.StackChunk_bottom, chunk->get_ref<Array>(known_fields.StackChunk_records)->length());
  make_room_in(thread_, chunk, known_fields.StackChunk_references, known_fields.StackChunk_firstReference,
               *known_class(KnownClass::Object), reference_count_);
  decode(entry_.continuation)->put_ref(known_fields.Continuation_tail, chunk.get());

  // At a safepoint, another thread's walk of this stack may have thawed more, and a tool may have opened its frames or
  // changed their locals.
  measure();
  if (!has_room()) make_room();
}

[[gnu::flatten]] void Freezer::freeze() {
  GUARANTEE(entry_.gap == gap_);
  Object* chunk = chunk_of(decode(entry_.continuation));
  ChunkCursor start(chunk);
  start.record -= static_cast<int32_t>(record_ints_);
  start.reference -= static_cast<int32_t>(reference_count_);
  ChunkCursor at = start;
  if (const std::span<const LockEntry> locks = own_locks(thread_, entry_); !locks.empty()) {
    write_locks(at, locks);
    thread_.locks.top -= locks.size();
  }
  for_each_frame([&](const RecordShape& shape, std::byte* sp, std::byte* fp) { write_frame(at, shape, sp, fp); });
  ASSERT(at.record - start.record == static_cast<int32_t>(record_ints_));
  start.stack_bytes = at.stack_bytes;
  start.save_in(chunk);
  note_references_written(start.references + start.reference, reference_count_ * sizeof(Ref));
}

void SuspendedFrames::write_back(JavaThread& thread, Object* continuation) {
  if (newest_.is_end()) return;
  Object* chunk = chunk_of(continuation);
  std::vector<LockEntry> locks;
  if (ChunkCursor old(chunk); old.header().traits == RecordHeader::kLocks) {
    for (uint32_t i = 0; i < old.header().reference_count; i++) {
      locks.push_back({old.references[old.reference + i], static_cast<uint32_t>(old.header().places()[i])});
    }
  }
  const auto for_each_frame = [&](auto visit) {
    RecordShapes& shapes = RecordShapes::of(thread);
    const auto resume = *reinterpret_cast<CodeAddress*>(stack_.data() + kReturnAddressOffset);
    for (Frame frame = newest_; !frame.is_end(); frame = frame.caller()) {
      const bool is_exit = frame.sp() == nullptr;
      visit(is_exit ? shapes.of_newest(frame, resume) : *shapes.learn(frame),
            is_exit ? stack_.data() + kFrameLinkSize : frame.sp(), frame.fp());
    }
  };
  size_t ints = locks.empty() ? 0 : RecordHeader::kInts + locks.size();
  size_t reference_count = locks.size();
  for_each_frame([&](const RecordShape& shape, std::byte* sp, std::byte* fp) {
    ints += header_for(shape, sp, fp).record_ints();
    reference_count += shape.reference_count();
  });
  Array* records = new_array(thread, primitive_array_class(BasicType::Int), static_cast<int32_t>(ints));
  Array* references = new_array_of(thread, KnownClass::Object, reference_count);
  chunk->put_ref(known_fields.StackChunk_records, records);
  chunk->put_ref(known_fields.StackChunk_references, references);
  chunk->put(known_fields.StackChunk_bottom, records->length());
  ChunkCursor start(chunk);
  start.record = start.reference = 0;
  ChunkCursor at = start;
  if (!locks.empty()) write_locks(at, locks);
  for_each_frame([&](const RecordShape& shape, std::byte* sp, std::byte* fp) { write_frame(at, shape, sp, fp); });
  start.save_in(chunk);
  note_references_written(start.references, reference_count * sizeof(Ref));
}

}  // namespace minispot
