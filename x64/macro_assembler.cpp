#include "x64/macro_assembler.h"

#include <sys/mman.h>

#include <algorithm>
#include <mutex>

#include "base/address_space.h"
#include "base/check.h"
#include "runtime/classes/method.h"
#include "runtime/code/frame_layout.h"
#include "runtime/debugging/debugger.h"
#include "runtime/threads/java_thread.h"
#include "x64/stress.h"

namespace minispot {
namespace {

using Relocation = MachineCode::Relocation;

constexpr uint8_t kCallOpcode = 0xe8;
constexpr uint8_t kJumpOpcode = 0xe9;
constexpr uint8_t kTwoByteEscape = 0x0f;
constexpr uint8_t kJumpIfOpcode = 0x80;
constexpr uint8_t kBreakpointOpcode = 0xcc;
constexpr size_t kDisplacementSize = sizeof(uint32_t);
// A processor that is running the code sees a store as one if it stays within such a block.
constexpr size_t kFetchBlockSize = 16;

// Buffers cost only the pages that were touched, and keep them for the next assembler.
class BufferPool {
 public:
  void* take() {
    std::lock_guard lock(mutex_);
    if (free_ != nullptr) return std::exchange(free_, free_->next);
    void* buffer = mmap(nullptr, MacroAssembler::kMaxCodeSize, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (buffer == MAP_FAILED) report_refused_memory();
    madvise(buffer, MacroAssembler::kMaxCodeSize, MADV_NOHUGEPAGE);
    return buffer;
  }

  void give_back(void* buffer) {
    std::lock_guard lock(mutex_);
    free_ = new (buffer) FreeBuffer{free_};
  }

 private:
  struct FreeBuffer {
    FreeBuffer* next;
  };

  std::mutex mutex_;
  FreeBuffer* free_ = nullptr;
};

BufferPool buffers;

}  // namespace

MacroAssembler::MacroAssembler() : CodeGenerator(kMaxCodeSize, buffers.take()) { setDefaultJmpNEAR(true); }

MacroAssembler::~MacroAssembler() { buffers.give_back(top_); }

void MacroAssembler::align_code(size_t alignment) {
  ASSERT(alignment <= kCodeAlignment);
  nop(align_up(getSize(), alignment) - getSize());
}

void MacroAssembler::align_with_breakpoints(size_t alignment) {
  while (getSize() % alignment != 0) db(kBreakpointOpcode);
}

void MacroAssembler::comment(std::string_view text) { result_.comments.push_back({offset(), std::string(text)}); }

Label& MacroAssembler::slow_path(std::function<void()> emit) {
  Label& entry = new_label();
  slow_paths_.emplace_back(&entry, std::move(emit));
  return entry;
}

void MacroAssembler::emit_slow_paths() {
  while (!slow_paths_.empty()) {
    auto [entry, emit] = std::move(slow_paths_.front());
    slow_paths_.pop_front();
    L(*entry);
    emit();
  }
}

MachineCode MacroAssembler::finish() {
  emit_slow_paths();
  // A call that never returns may come last, and its return address must still lie in the code.
  db(kBreakpointOpcode);
  result_.instructions_size = offset();
  emit_tables();
  GUARANTEE(!hasUndefinedLabel());
  for (auto [field_offset, label] : label_addresses_) {
    result_.relocations.push_back({Relocation::Kind::Internal, field_offset, offset_of(*label)});
  }
  result_.bytes.assign(getCode(), getCurr());
  return std::move(result_);
}

void MacroAssembler::emit_tables() {
  for (const DataConstant& constant : data_constants_) {
    align_with_breakpoints(constant.bytes.size());
    L(*constant.label);
    db(reinterpret_cast<const uint8_t*>(constant.bytes.data()), constant.bytes.size());
  }
  align_with_breakpoints(sizeof(Ref));
  L(object_constants_);
  result_.object_constants_offset = offset();
  for (size_t i = 0; i < result_.object_constants.size(); i++) dd(0);
}

CodeAddress MacroAssembler::install(std::string_view name, BlobKind kind) {
  return install_stub(finish(), name, kind).code;
}

void MacroAssembler::load_address(const Xbyak::Reg& destination, const void* address) {
  ASSERT(reinterpret_cast<uintptr_t>(address) < kHeapRange.start);
  mov(destination.cvt32(), low_address(address));
}

void MacroAssembler::load_class(const Xbyak::Reg& destination, const Xbyak::Reg& reference) {
  mov(destination.cvt32(), dword[field(reference, Object::kClassOffset)]);
}

Xbyak::Address MacroAssembler::thread_poll_word() const { return qword[kThread + offsetof(JavaThread, poll_word)]; }

Xbyak::Address MacroAssembler::thread_exit_frame() const { return qword[kThread + offsetof(JavaThread, exit_frame)]; }

Xbyak::Address MacroAssembler::thread_pending_exception() const {
  return dword[kThread + offsetof(JavaThread, pending_exception)];
}

uint32_t MacroAssembler::object_constant_index(const Ref* root) {
  std::vector<const Ref*>& roots = result_.object_constants;
  auto index = static_cast<uint32_t>(std::find(roots.begin(), roots.end(), root) - roots.begin());
  if (index == roots.size()) roots.push_back(root);
  return index;
}

Xbyak::Address MacroAssembler::object_constant(const Ref* root) {
  return dword[rip + object_constants_ + static_cast<int>(object_constant_index(root) * sizeof(Ref))];
}

Label& MacroAssembler::data_constant(const void* bytes, size_t size) {
  std::string_view wanted(static_cast<const char*>(bytes), size);
  for (const DataConstant& constant : data_constants_) {
    if (constant.bytes == wanted) return *constant.label;
  }
  data_constants_.push_back({std::string(wanted), &new_label()});
  return *data_constants_.back().label;
}

void MacroAssembler::emit_address(Label& label) {
  label_addresses_.emplace_back(offset(), &label);
  dd(0);
}

void MacroAssembler::jump_if(Cc condition, const Label& target, LabelType type) {
  switch (condition) {
    case Cc::Overflow: return jo(target, type);
    case Cc::NoOverflow: return jno(target, type);
    case Cc::Below: return jb(target, type);
    case Cc::AboveOrEqual: return jae(target, type);
    case Cc::Equal: return je(target, type);
    case Cc::NotEqual: return jne(target, type);
    case Cc::BelowOrEqual: return jbe(target, type);
    case Cc::Above: return ja(target, type);
    case Cc::Sign: return js(target, type);
    case Cc::NoSign: return jns(target, type);
    case Cc::Parity: return jp(target, type);
    case Cc::NoParity: return jnp(target, type);
    case Cc::Less: return jl(target, type);
    case Cc::GreaterOrEqual: return jge(target, type);
    case Cc::LessOrEqual: return jle(target, type);
    case Cc::Greater: return jg(target, type);
  }
}

void MacroAssembler::emit_displacement(Relocation::Kind kind, const void* target) {
  GUARANTEE(target != nullptr);
  result_.relocations.push_back({kind, offset(), low_address(target)});
  dd(0);
}

void MacroAssembler::jump_to(const void* code) {
  db(kJumpOpcode);
  emit_displacement(Relocation::Kind::Relative, code);
}

void MacroAssembler::jump_to(Cc condition, const void* code) {
  db(kTwoByteEscape);
  db(kJumpIfOpcode | static_cast<uint8_t>(condition));
  emit_displacement(Relocation::Kind::Relative, code);
}

uint32_t MacroAssembler::call_to(const void* code) {
  db(kCallOpcode);
  emit_displacement(Relocation::Kind::Relative, code);
  return offset();
}

void MacroAssembler::poll_at_entry(const Method* method, int stack_needed) {
  const int checked_bytes = stack_needed > kUncheckedFrameBytes ? stack_needed : 0;
  Label& checked = new_label();
  Label& slow = slow_path([this, method, checked_bytes, &checked] {
    if (method != nullptr) load_address(kMethod, method);
    lea(kCallScratch, ptr[rsp - checked_bytes]);
    lea(kScratch, ptr[rip + checked]);
    jump_to(Stub::EntryPoll);
  });
  if (checked_bytes != 0) lea(kCallScratch, ptr[rsp - checked_bytes]);
  cmp(checked_bytes != 0 ? kCallScratch : rsp, thread_poll_word());
  jbe(slow);
  offer_chance_to_deoptimize(*this, slow);
  L(checked);
}

void MacroAssembler::enter_frame(int frame_size) {
  ASSERT(frame_size % kStackAlignment == 0);
  push(rbp);
  mov(rbp, rsp);
  if (frame_size != 0) sub(rsp, frame_size);
}

void MacroAssembler::poll(const Label& slow) {
  cmp(rsp, thread_poll_word());
  jbe(slow);
  offer_chance_to_deoptimize(*this, slow);
}

uint32_t MacroAssembler::call_method() {
  call(qword[kMethod + offsetof(Method, entry)]);
  return offset();
}

uint32_t MacroAssembler::call_direct(Method& callee) {
  load_address(kMethod, &callee);
  // The displacement is rewritten while other threads may run it.
  const size_t room = kFetchBlockSize - (getSize() + sizeof(kCallOpcode)) % kFetchBlockSize;
  if (room < kDisplacementSize) nop(room);
  db(kCallOpcode);
  emit_displacement(Relocation::Kind::DirectCall, &callee);
  return offset();
}

void MacroAssembler::test_watched(uint8_t watched) { test(byte[kThread + offsetof(JavaThread, watched)], watched); }

uint32_t MacroAssembler::call_watched_method() {
  if (!debugging.is_prepared) return call_method();
  mov(kScratch, qword[kMethod + offsetof(Method, entry)]);
  load_address(kCallScratch, address_of(Stub::WatchedEntry));
  test_watched(Watched::kCalls);
  cmovnz(kScratch, kCallScratch);
  call(kScratch);
  return offset();
}

void MacroAssembler::jump_to_method() {
  if (debugging.is_prepared) {
    test_watched(Watched::kCalls);
    jump_to(Cc::NotEqual, address_of(Stub::WatchedEntry));
  }
  jmp(qword[kMethod + offsetof(Method, entry)]);
}

// A parallel move. kCallScratch may be a source, so kScratch breaks the cycles.
void MacroAssembler::move_arguments(std::initializer_list<RuntimeArgument> arguments) {
  struct Move {
    int source;
    int destination;
  };
  std::vector<Move> moves;
  int index = 0;
  for (const RuntimeArgument& argument : arguments) {
    const int destination = argument_register(index++).getIdx();
    if (argument.is_register() && argument.gpr != destination) moves.push_back({argument.gpr, destination});
  }
  while (!moves.empty()) {
    auto is_ready = [&](Move move) {
      return std::none_of(moves.begin(), moves.end(), [&](Move other) { return other.source == move.destination; });
    };
    auto ready = std::find_if(moves.begin(), moves.end(), is_ready);
    if (ready != moves.end()) {
      mov(Reg64(ready->destination), Reg64(ready->source));
      moves.erase(ready);
    } else {
      mov(kScratch, Reg64(moves.front().source));
      moves.front().source = kScratch.getIdx();
    }
  }
  index = 0;
  for (const RuntimeArgument& argument : arguments) {
    const Reg64 destination = argument_register(index++);
    if (!argument.is_register()) mov(destination.cvt32(), argument.immediate);
  }
}

uint32_t MacroAssembler::call_runtime(RuntimeFunction function, std::initializer_list<RuntimeArgument> arguments) {
  move_arguments(arguments);
  load_address(kScratch, &function.row());
  note_function(function.row());
  return call_to(Stub::RuntimeCall);
}

uint32_t MacroAssembler::call_runtime_preserving(RuntimeFunction function,
                                                 std::initializer_list<RuntimeArgument> arguments) {
  ASSERT(arguments.size() <= ExitFrame::kMaxArguments);
  // These slots are within the 128 bytes below rsp that a signal handler leaves alone.
  int slot_offset = ExitFrame::kArgumentsOffset - kFrameLinkSize;
  for (const RuntimeArgument& argument : arguments) {
    if (argument.is_register()) {
      mov(qword[rsp + slot_offset], Reg64(argument.gpr));
    } else {
      mov(qword[rsp + slot_offset], argument.immediate);
    }
    slot_offset += kWordSize;
  }
  load_address(kScratch, &function.row());
  note_function(function.row());
  return call_to(Stub::PreservingRuntimeCall);
}

void MacroAssembler::call_leaf(LeafFunction function) {
  static_assert(offsetof(FunctionRow, function) == 0);
  call(qword[absolute(&function.row())]);
  note_function(function.row());
}

void MacroAssembler::note_function(const FunctionRow& row) {
  result_.relocations.push_back({Relocation::Kind::Function, offset() - uint32_t{sizeof(uint32_t)}, low_address(&row)});
}

}  // namespace minispot
