// The events that tell a profiler where generated code lies: CompiledMethodLoad and Unload, and DynamicCodeGenerated.
#include <string>

#include "base/address_space.h"
#include "runtime/code/compiled_method.h"
#include "runtime/observers.h"
#include "tooling/jvmti/events.h"
#include "tooling/jvmti/table.h"

namespace minispot::jvmti {
namespace {

using Announcement = std::function<void(Environment&)>;

// Of the compiled method itself: an inlined one's code counts as its call.
std::vector<jvmtiAddrLocationMap> locations_in(const CompiledMethod& code) {
  std::vector<jvmtiAddrLocationMap> map;
  for (const PackedSite& site : code.debug_info.sites) {
    if (site.position == kNoPosition) continue;
    const PackedPosition* position = &code.debug_info.positions[site.position];
    while (position->caller != kNoPosition) position = &code.debug_info.positions[position->caller];
    if (position->bci >= 0) map.push_back({code.code + site.return_offset, position->bci});
  }
  return map;
}

jvmtiEvent event_for(const CodeBlob& blob) {
  return blob.kind == BlobKind::Compiled ? JVMTI_EVENT_COMPILED_METHOD_LOAD : JVMTI_EVENT_DYNAMIC_CODE_GENERATED;
}

// It copies what it needs, since the code may be freed before the agent is told.
Announcement announcement_of(const CodeBlob& blob) {
  const void* start = blob.code;
  const auto size = static_cast<jint>(blob.instructions_size);
  if (blob.kind != BlobKind::Compiled) {
    return [=, name = std::string(blob.name)](Environment& environment) {
      post_plainly(environment, JVMTI_EVENT_DYNAMIC_CODE_GENERATED, name.c_str(), start, size);
    };
  }
  const auto& code = static_cast<const CompiledMethod&>(blob);
  return [=, method = to_agent(code.body->method), map = locations_in(code)](Environment& environment) {
    const void* compile_info = nullptr;
    post_plainly(environment, JVMTI_EVENT_COMPILED_METHOD_LOAD, method, size, start, static_cast<jint>(map.size()),
                 map.data(), compile_info);
  };
}

void announce_code(const CodeBlob& blob) {
  if (is_wanted(event_for(blob))) defer([announce = announcement_of(blob)] { for_each_environment(announce); });
}

void announce_freed_code(const CompiledMethod& code) {
  defer([method = to_agent(code.body->method), start = static_cast<const void*>(code.code)] {
    for_each_environment(
        [&](Environment& each) { post_plainly(each, JVMTI_EVENT_COMPILED_METHOD_UNLOAD, method, start); });
  });
}

void for_each_blob(FunctionRef<void(const CodeBlob&)> visit) {
  const std::lock_guard lock(code_lock());
  for (size_t offset = 0; offset < code_cache_extent();) {
    const CodeBlob* blob = find_blob(reinterpret_cast<const void*>(kCodeRange.start + offset));
    if (blob != nullptr) visit(*blob);
    offset += blob != nullptr ? blob->blob_size : kCodeAlignment;
  }
}

void generate_events(JavaThread& thread, Environment& environment, jvmtiEvent event) {
  require(event == JVMTI_EVENT_COMPILED_METHOD_LOAD || event == JVMTI_EVENT_DYNAMIC_CODE_GENERATED,
          JVMTI_ERROR_ILLEGAL_ARGUMENT);
  require(event != JVMTI_EVENT_COMPILED_METHOD_LOAD || environment.has(Capability::GenerateCompiledMethodLoadEvents),
          JVMTI_ERROR_MUST_POSSESS_CAPABILITY);
  std::vector<Announcement> announcements;
  for_each_blob([&](const CodeBlob& blob) {
    if (event_for(blob) == event) announcements.push_back(announcement_of(blob));
  });
  const NativeCallScope in_agent(thread);
  for (const Announcement& announce : announcements) announce(environment);
}

void watch_code_events(Handle<Object> /*thread_object*/) {
  const bool wants_code = is_wanted(JVMTI_EVENT_COMPILED_METHOD_LOAD) || is_wanted(JVMTI_EVENT_DYNAMIC_CODE_GENERATED);
  observers.code_installed.set(wants_code ? announce_code : nullptr);
  observers.code_freed.set(is_wanted(JVMTI_EVENT_COMPILED_METHOD_UNLOAD) ? announce_freed_code : nullptr);
}

JVMTI_ROWS(add_code_events) {
  table.GenerateEvents = function<generate_events>;
  table.watch(watch_code_events);
  table.offer({Capability::GenerateCompiledMethodLoadEvents});
}

}  // namespace
}  // namespace minispot::jvmti
