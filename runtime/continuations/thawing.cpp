// From the chunk to a stack.

#include "runtime/code/interpreter_frame.h"
#include "runtime/code/stub_table.h"
#include "runtime/continuations/chunk_records.h"
#include "runtime/continuations/continuation_entry.h"
#include "runtime/continuations/stack_chunk.h"
#include "runtime/threads/java_thread.h"

namespace minispot {
namespace {

// A frame that is thawed in vain has to be frozen again, and one that is not costs a detour when it is returned to.
constexpr size_t kBytesAtATime = 96;

void write_link(std::byte* link, std::byte* fp, CodeAddress pc) {
  *reinterpret_cast<std::byte**>(link + kCallerFpOffset) = fp;
  *reinterpret_cast<CodeAddress*>(link + kReturnAddressOffset) = pc;
}

void restore_reference(std::byte* fp, int32_t place, Ref reference) {
  if (place == RecordHeader::kNowhere) return;
  if ((place & RecordHeader::kDecoded) != 0) {
    *reinterpret_cast<Object**>(fp + place - RecordHeader::kDecoded) = decode(reference);
  } else {
    *reinterpret_cast<Ref*>(fp + place) = reference;
  }
}

// Invalidation marks only the frames that it finds on stacks.
[[gnu::noinline]] void deoptimize_invalid_frame(std::byte* fp, std::byte* sp) {
  const Frame frame = Frame::suspended_at(fp, sp);
  if (frame.can_deoptimize()) frame.deoptimize_on_return();
}

// Copies frames of at least so many bytes, if there are that many, to above `link`. Returns the rbp of the last.
// If it takes them, the chunk drops their references.
template <bool kTakesThem>
std::byte* copy_frames(ChunkCursor& at, std::byte* link, size_t bytes) {
  // References come second, since one may lie among a frame's arguments, in its caller.
  ChunkCursor copied = at;
  std::byte* end = link;
  for (bool needs_more = true; needs_more && copied.stack_bytes != 0;) {
    RecordHeader& header = copied.header();
    std::byte* const fp = end + kWordSize + header.frame_bytes;
    *reinterpret_cast<std::byte**>(end + kCallerFpOffset) = fp;
    copy_frame_bytes(end + kReturnAddressOffset, header.frame(), header.frame_bytes);
    copied.record += static_cast<int32_t>(header.record_ints());
    copied.stack_bytes -= fp - end;
    needs_more = static_cast<size_t>(fp - link) < bytes || (header.traits & RecordHeader::kNeedsCaller) != 0;
    end = fp;
  }

  while (link != end) {
    RecordHeader& header = at.header();
    std::byte* const fp = link + kWordSize + header.frame_bytes;
    const bool is_compiled = (header.traits & RecordHeader::kCompiled) != 0;
    const std::span places(header.places(), header.reference_count - (is_compiled ? 1 : 0));
    Ref* reference = at.references + at.reference;
    for (const int32_t place : places) {
      restore_reference(fp, place, *reference);
      if (kTakesThem) *reference = 0;
      reference++;
    }
    if (kTakesThem && is_compiled) *reference = 0;
    at.reference += header.reference_count;
    if ((header.traits & RecordHeader::kInterpreted) != 0) InterpreterFrame(fp).move_stack_top(nullptr, fp);
    if (is_compiled && from_low_address<CompiledMethod>(header.places()[places.size()])->state == CodeState::Invalid)
      deoptimize_invalid_frame(fp, link + kFrameLinkSize);
    at.record += static_cast<int32_t>(header.record_ints());
    link = fp;
  }
  at.stack_bytes = copied.stack_bytes;
  return end;
}

void skip_locks(ChunkCursor& at) {
  const RecordHeader& header = at.header();
  if (header.traits != RecordHeader::kLocks) return;
  at.reference += header.reference_count;
  at.record += static_cast<int32_t>(header.record_ints());
}

}  // namespace

void thaw_locks(JavaThread& thread, Object* chunk) {
  ChunkCursor at(chunk);
  RecordHeader& header = at.header();
  if (header.traits != RecordHeader::kLocks) return;
  for (uint32_t i = 0; i < header.reference_count; i++) {
    thread.locks.push({std::exchange(at.references[at.reference + i], 0), static_cast<uint32_t>(header.places()[i])});
  }
  skip_locks(at);
  at.save_in(chunk);
}

[[gnu::flatten]] void thaw_frames(ContinuationEntry& entry) {
  Object* chunk = chunk_of(decode(entry.continuation));
  ChunkCursor at(chunk);
  ASSERT(entry.gap == at.stack_bytes && entry.gap != 0);
  std::byte* const oldest = copy_frames</*kTakesThem=*/true>(at, entry.base() - entry.gap, kBytesAtATime);
  write_link(oldest, entry.fp(), address_of(Stub::ReturnToEntry));
  entry.gap = at.stack_bytes;
  at.save_in(chunk);
}

SuspendedFrames::SuspendedFrames(const Object* continuation) {
  const Object* chunk = chunk_of(continuation);
  if (chunk == nullptr || stack_bytes_of(chunk) == 0) return;
  ChunkCursor at(chunk);
  skip_locks(at);
  const bool starts_with_exit = (at.header().traits & RecordHeader::kExit) != 0;
  stack_.resize(at.stack_bytes + kFrameLinkSize);
  write_link(copy_frames</*kTakesThem=*/false>(at, stack_.data(), SIZE_MAX), nullptr, nullptr);
  std::byte* const fp = *reinterpret_cast<std::byte**>(stack_.data());
  newest_ = starts_with_exit ? Frame::exit_at(fp) : Frame::suspended_at(fp, stack_.data() + kFrameLinkSize);
}

}  // namespace minispot
