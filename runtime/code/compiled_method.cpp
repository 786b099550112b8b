#include "runtime/code/compiled_method.h"

#include <algorithm>
#include <vector>

#include "base/compile_events.h"
#include "base/image_data.h"
#include "runtime/classes/class.h"
#include "runtime/classes/event_names.h"
#include "runtime/classes/hierarchy.h"
#include "runtime/classes/metadata_containers.h"
#include "runtime/classes/method.h"
#include "runtime/code/bets.h"
#include "runtime/code/code_keepers.h"
#include "runtime/code/debug_info_writer.h"
#include "runtime/code/frame.h"
#include "runtime/code/machine_code.h"
#include "runtime/code/perf_map.h"
#include "runtime/code/profile.h"
#include "runtime/hooks.h"
#include "runtime/observers.h"
#include "runtime/sampling/samples.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/threads.h"

namespace minispot {
namespace {

// Changed under code_lock(), by a thread that holds off safepoints. Never destroyed: threads outlive `exit`.
IN_IMAGE InMetadata<MetadataVector<CompiledMethod*>> installed;
IN_IMAGE size_t old_code_count = 0;  // how many at its start have only old constants

bool is_direct_call(const MachineCode::Relocation& relocation) {
  return relocation.kind == MachineCode::Relocation::Kind::DirectCall;
}

// The offsets of a compiled method's parts, which follow its header in this order.
struct BlobLayout {
  explicit BlobLayout(const CodeToInstall& request) {
    direct_call_count = std::ranges::count_if(request.code->relocations, is_direct_call);
    code = align_up(sizeof(CompiledMethod), kCodeAlignment);
    direct_calls = align_up(code + request.code->bytes.size(), alignof(DirectCall));
    assumptions = direct_calls + direct_call_count * sizeof(DirectCall);
    read_bodies = assumptions + request.assumptions.size_bytes();
    debug_info = align_up(read_bodies + request.read_bodies.size_bytes(), kWordSize);
    size = debug_info + request.debug_info->packed_size();
  }

  size_t direct_call_count;
  size_t code;
  size_t direct_calls;
  size_t assumptions;
  size_t read_bodies;
  size_t debug_info;
  size_t size;
};

template <typename T>
std::span<T> part_of(CodeBlob& blob, size_t offset, size_t count) {
  return {reinterpret_cast<T*>(reinterpret_cast<std::byte*>(&blob) + offset), count};
}

template <typename T>
std::span<const T> copy_into(CodeBlob& blob, size_t offset, std::span<const T> elements) {
  const std::span<T> part = part_of<T>(blob, offset, elements.size());
  std::ranges::copy(elements, part.begin());
  return part;
}

void set_entry(Method& method, const void* entry) {
  method.entry = entry;
  for (DirectCall* call = method.direct_callers; call != nullptr; call = call->next) {
    set_displacement(call->displacement, entry);
  }
}

void link_direct_calls(CompiledMethod& code, const MachineCode& machine_code) {
  auto call = code.direct_calls.begin();
  for (const MachineCode::Relocation& relocation : machine_code.relocations) {
    if (!is_direct_call(relocation)) continue;
    Method* callee = from_low_address<Method>(relocation.target);
    *call = {callee, code.code + relocation.offset, callee->direct_callers, &callee->direct_callers};
    if (call->next != nullptr) call->next->link = &call->next;
    callee->direct_callers = &*call;
    set_displacement(call->displacement, callee->entry);
    ++call;
  }
}

void unlink_direct_calls(CompiledMethod& code) {
  for (DirectCall& call : code.direct_calls) {
    *call.link = call.next;
    if (call.next != nullptr) call.next->link = call.link;
  }
}

void fill_in(CompiledMethod& code, const CodeToInstall& request, const BlobLayout& layout) {
  const MachineCode& machine_code = *request.code;
  code.body = request.body;
  code.compile_id = request.compile_id;
  code.osr_bci = request.osr_bci;
  code.level = request.level;
  code.stack_needed = request.stack_needed;
  code.has_scoped_access = request.has_scoped_access;
  code.is_portable = request.is_portable;
  code.code = part_of<uint8_t>(code, layout.code, 0).data();
  place_code(machine_code, code);

  const std::vector<const Ref*>& roots = machine_code.object_constants;
  code.object_constants = part_of<Ref>(code, layout.code + machine_code.object_constants_offset, roots.size());
  std::transform(roots.begin(), roots.end(), code.object_constants.begin(), [](const Ref* root) { return *root; });

  code.assumptions = copy_into(code, layout.assumptions, request.assumptions);
  code.read_bodies = copy_into(code, layout.read_bodies, request.read_bodies);
  code.direct_calls = part_of<DirectCall>(code, layout.direct_calls, layout.direct_call_count);
  code.debug_info = request.debug_info->copy_to(part_of<std::byte>(code, layout.debug_info, 0).data());
}

// A thread that is walking the list may stand on `code`, so its own link stays.
void unlink_osr_code(CompiledMethod& code) {
  std::atomic<CompiledMethod*>* link = &code.body->osr_compiled;
  while (link->load() != &code) link = &link->load()->next_osr;
  *link = code.next_osr.load();
}

void report_retired(const CompiledMethod& code, bool is_freed, std::string_view reason) {
  if (wants<CodeRetired>()) report(CodeRetired{identity_of(code), is_freed, reason});
}

void publish(CompiledMethod& code) {
  MethodBody& body = *code.body;
  Method& method = *body.method;
  CompiledMethod* replaced = code.is_osr() ? osr_code_of(body, code.osr_bci) : method.compiled.load();
  if (code.is_osr()) {
    code.next_osr = body.osr_compiled.load();
    body.osr_compiled = &code;
    if (replaced != nullptr) unlink_osr_code(*replaced);
  } else {
    method.compiled = &code;
    set_entry(method, code.code);
  }
  if (replaced == nullptr) return;
  replaced->state = CodeState::NotEntrant;
  code_usage.retired_since_sweep += replaced->blob_size;
  report_retired(*replaced, /*is_freed=*/false, "replaced");
}

// Under code_lock().
bool take_out_of_use(CompiledMethod& code, std::string_view reason) {
  if (!code.is_in_use()) return false;
  code.state = CodeState::NotEntrant;
  code_usage.retired_since_sweep += code.blob_size;
  if (code.is_osr()) {
    unlink_osr_code(code);
  } else {
    code.body->method->compiled = nullptr;
    set_entry(*code.body->method, hooks.lazy_entry);
  }
  report_retired(code, /*is_freed=*/false, reason);
  if (hooks.code_discarded != nullptr) hooks.code_discarded(code);
  return true;
}

void deoptimize_invalid_frames(JavaThread& thread) {
  for (Frame frame = Frame::newest(thread); !frame.is_end(); frame = frame.caller()) {
    if (frame.kind() != FrameKind::Compiled || frame.compiled_method().state != CodeState::Invalid) continue;
    if (frame.can_deoptimize()) frame.deoptimize_on_return();
  }
}

}  // namespace

void CompiledMethod::for_each_owner(FunctionRef<void(Loader&)> visit) const {
  visit(*body->edition->owner);
  for (const uint32_t read : read_bodies) visit(*from_low_address<MethodBody>(read)->edition->owner);
  for (const Assumption& assumption : assumptions) {
    assumption.for_each_class([&](const Class& klass) { visit(*klass.loader); });
  }
}

bool CompiledMethod::has_read(FunctionRef<bool(const MethodBody&)> is_wanted) const {
  return is_wanted(*body) || std::ranges::any_of(read_bodies, [&](uint32_t read) {
           return is_wanted(*from_low_address<MethodBody>(read));
         });
}

InstallResult install_compiled_method(const CodeToInstall& request) {
  const BlobLayout layout(request);
  std::scoped_lock locks(hierarchy_lock(), code_lock());
  auto* code = static_cast<CompiledMethod*>(allocate_blob(BlobKind::Compiled, layout.size));
  if (code == nullptr) return {nullptr, InstallFailure::CodeCacheFull};
  fill_in(*code, request, layout);
  if (!register_assumptions(*code)) {
    free_blob(*code);
    return {nullptr, InstallFailure::AssumptionBroken};
  }
  link_direct_calls(*code, *request.code);
  installed->push_back(code);
  add_to_perf_map(*code);
  observers.code_installed(*code);
  report_bets(*code);
  publish(*code);
  return {code, InstallFailure::None};
}

CompiledMethod* compiled_code_of(const Method& method) { return method.compiled; }

CompiledMethod* osr_code_of(const MethodBody& body, int bci) {
  for (CompiledMethod* code = body.osr_compiled; code != nullptr; code = code->next_osr) {
    if (code->osr_bci == bci && code->is_in_use()) return code;
  }
  return nullptr;
}

bool make_not_entrant(CompiledMethod& code, std::string_view reason) {
  std::lock_guard lock(code_lock());
  return take_out_of_use(code, reason);
}

void discard_after_trap(CompiledMethod& code, TrapReason reason) {
  if (make_not_entrant(code, name_of(reason))) profile_of(*code.body).recompilations++;
}

void invalidate_code(std::string_view reason, FunctionRef<bool(const CompiledMethod&)> is_wrong) {
  stop_the_world([&] {
    std::lock_guard lock(code_lock());
    for (CompiledMethod* code : *installed) {
      if (code->state == CodeState::Invalid || !is_wrong(*code)) continue;
      take_out_of_use(*code, reason);
      code->state = CodeState::Invalid;
    }
    for_each_thread(&deoptimize_invalid_frames);
  });
}

void set_uncompiled_entry(Method& method, const void* entry) {
  std::lock_guard lock(code_lock());
  if (method.compiled == nullptr) set_entry(method, entry);
}

void choose_entry_again(Method& method) {
  method.interpreted_entry = nullptr;
  set_uncompiled_entry(method, hooks.lazy_entry);
}

std::span<CompiledMethod* const> all_compiled_methods() { return *installed; }

std::span<CompiledMethod* const> recent_code() { return all_compiled_methods().subspan(old_code_count); }

void pass_over_old_code(AddressRange old_objects) {
  const auto is_old = [&](Ref constant) { return constant == 0 || old_objects.contains(decode(constant)); };
  for (const CompiledMethod* code : recent_code()) {
    if (!std::ranges::all_of(code->object_constants, is_old)) return;
    old_code_count++;
  }
}

void free_compiled_methods(FunctionRef<bool(const CompiledMethod&)> is_dead) {
  ASSERT(is_world_stopped());
  flush_samples();
  std::lock_guard lock(code_lock());
  const size_t first_young = old_code_count;
  size_t position = 0;
  std::erase_if(*installed, [&](CompiledMethod* code) {
    const bool is_old = position++ < first_young;
    if (!is_dead(*code)) return false;
    if (is_old) old_code_count--;
    take_out_of_use(*code, "unloaded");
    report_retired(*code, /*is_freed=*/true, {});
    observers.code_freed(*code);
    unlink_direct_calls(*code);
    forget_keeper(*code);
    free_blob(*code);
    return true;
  });
  code_usage.retired_since_sweep = 0;
}

CompileIdentity identity_of(const CompiledMethod& code) {
  return compile_identity(code.compile_id, code.level, *code.body, code.osr_bci);
}

}  // namespace minispot
