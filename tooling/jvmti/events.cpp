#include "tooling/jvmti/events.h"

#include <cstring>
#include <mutex>
#include <optional>

#include "runtime/threads/safepoint.h"
#include "tooling/jvmti/table.h"
#include "tooling/jvmti/thread_records.h"

namespace minispot::jvmti {
namespace {

struct EventRules {
  Phases phases = Phases::Live;
  Capability capability = Capability::None;
  bool is_global = false;  // It cannot be enabled for one thread.
};

// Nothing if there is no such event.
std::optional<EventRules> rules_of(jvmtiEvent event) {
  using enum Capability;
  constexpr Phases kLive = Phases::Live;
  constexpr Phases kFromStart = Phases::StartOrLive;
  constexpr bool kGlobal = true;
  switch (static_cast<int>(event)) {
    case JVMTI_EVENT_VM_START:
    case JVMTI_EVENT_THREAD_START: return EventRules{kFromStart, None, kGlobal};
    case JVMTI_EVENT_VM_INIT:
    case JVMTI_EVENT_VM_DEATH:
    case JVMTI_EVENT_DATA_DUMP_REQUEST: return EventRules{kLive, None, kGlobal};
    case JVMTI_EVENT_THREAD_END:
    case JVMTI_EVENT_CLASS_LOAD:
    case JVMTI_EVENT_CLASS_PREPARE: return EventRules{kFromStart, None};
    case JVMTI_EVENT_CLASS_FILE_LOAD_HOOK: return EventRules{Phases::Any, None};
    case JVMTI_EVENT_NATIVE_METHOD_BIND: return EventRules{Phases::Any, GenerateNativeMethodBindEvents};
    case JVMTI_EVENT_EXCEPTION:
    case JVMTI_EVENT_EXCEPTION_CATCH: return EventRules{kLive, GenerateExceptionEvents};
    case JVMTI_EVENT_SINGLE_STEP: return EventRules{kLive, GenerateSingleStepEvents};
    case JVMTI_EVENT_FRAME_POP: return EventRules{kLive, GenerateFramePopEvents};
    case JVMTI_EVENT_BREAKPOINT: return EventRules{kLive, GenerateBreakpointEvents};
    case JVMTI_EVENT_FIELD_ACCESS: return EventRules{kLive, GenerateFieldAccessEvents};
    case JVMTI_EVENT_FIELD_MODIFICATION: return EventRules{kLive, GenerateFieldModificationEvents};
    case JVMTI_EVENT_METHOD_ENTRY: return EventRules{kLive, GenerateMethodEntryEvents};
    case JVMTI_EVENT_METHOD_EXIT: return EventRules{kLive, GenerateMethodExitEvents};
    case JVMTI_EVENT_COMPILED_METHOD_LOAD:
    case JVMTI_EVENT_COMPILED_METHOD_UNLOAD: return EventRules{kFromStart, GenerateCompiledMethodLoadEvents, kGlobal};
    case JVMTI_EVENT_DYNAMIC_CODE_GENERATED: return EventRules{Phases::Any, None, kGlobal};
    case JVMTI_EVENT_MONITOR_WAIT:
    case JVMTI_EVENT_MONITOR_WAITED:
    case JVMTI_EVENT_MONITOR_CONTENDED_ENTER:
    case JVMTI_EVENT_MONITOR_CONTENDED_ENTERED: return EventRules{kLive, GenerateMonitorEvents};
    case JVMTI_EVENT_RESOURCE_EXHAUSTED: return EventRules{kLive, None};
    case JVMTI_EVENT_GARBAGE_COLLECTION_START:
    case JVMTI_EVENT_GARBAGE_COLLECTION_FINISH: return EventRules{kLive, GenerateGarbageCollectionEvents};
    case JVMTI_EVENT_OBJECT_FREE: return EventRules{kLive, GenerateObjectFreeEvents};
    case JVMTI_EVENT_VM_OBJECT_ALLOC: return EventRules{kLive, GenerateVmObjectAllocEvents};
    case JVMTI_EVENT_SAMPLED_OBJECT_ALLOC: return EventRules{kLive, GenerateSampledObjectAllocEvents};
    case kVirtualThreadStart: return EventRules{kLive, SupportVirtualThreads, kGlobal};
    case kVirtualThreadEnd: return EventRules{kLive, SupportVirtualThreads};
    default: return std::nullopt;
  }
}

std::atomic<EventSet> wanted_events = 0;
VmMutex watchers_lock;

// All but for the enabling.
bool can_receive(const Environment& environment, jvmtiEvent event) {
  if (environment.is_disposed || environment.callbacks[index_of(event)] == nullptr) return false;
  const std::optional<EventRules> rules = rules_of(event);
  return rules && environment.is_in(rules->phases) && environment.has(rules->capability) && vm_phase() != Phase::Dead;
}

EventSet events_wanted_by(const Environment& environment) {
  EventSet events = 0;
  for (int index = 0; index < kEventCount; index++) {
    const auto event = static_cast<jvmtiEvent>(JVMTI_MIN_EVENT_TYPE_VAL + index);
    const bool is_enabled =
        (environment.enabled_globally & bit_of(event)) != 0 || environment.enabling_threads[index] > 0;
    if (is_enabled && can_receive(environment, event)) events |= bit_of(event);
  }
  return events;
}

void set_callbacks(Environment& environment, const jvmtiEventCallbacks* given, jint size) {
  require(size >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  std::array<void*, kEventCount> callbacks{};
  if (given != nullptr) std::memcpy(callbacks.data(), given, std::min<size_t>(size, sizeof(callbacks)));
  change_interest([&] { std::ranges::copy(callbacks, environment.callbacks.begin()); });
}

void settle_hook_kind(Environment& environment) {
  HookKind undecided = HookKind::Undecided;
  environment.hook_kind.compare_exchange_strong(
      undecided, environment.has(Capability::RetransformClasses) ? HookKind::Retransforms : HookKind::LoadsOnly);
}

void set_notification_mode(Environment& environment, jvmtiEventMode mode, jvmtiEvent event, jthread given_thread) {
  const std::optional<EventRules> rules = rules_of(event);
  require(rules.has_value(), JVMTI_ERROR_INVALID_EVENT_TYPE);
  require(mode == JVMTI_ENABLE || mode == JVMTI_DISABLE, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  const bool enables = mode == JVMTI_ENABLE;
  require(!enables || environment.has(rules->capability), JVMTI_ERROR_MUST_POSSESS_CAPABILITY);
  if (enables && event == JVMTI_EVENT_CLASS_FILE_LOAD_HOOK) settle_hook_kind(environment);
  if (!enables && event == JVMTI_EVENT_OBJECT_FREE && is_wanted(event)) in_vm(&post_deferred_events);
  if (given_thread == nullptr) {
    return change_interest([&] {
      enables ? environment.enabled_globally |= bit_of(event) : environment.enabled_globally &= ~bit_of(event);
    });
  }
  in_vm([&](JavaThread& thread) {
    const Handle<Object> thread_object = live_thread_of(thread, given_thread);
    require(!rules->is_global, JVMTI_ERROR_ILLEGAL_ARGUMENT);
    record_of(thread_object.get()).set_enabled(environment, bit_of(event), enables);
    tell_watchers(thread_object);
  });
}

JVMTI_ROWS(add_event_functions) {
  // Its declaration ends in parameters that are "for future expansion".
  constexpr int kSetEventNotificationMode = 2;
  table.slot<jvmtiEventMode, jvmtiEvent, jthread>(kSetEventNotificationMode) =
      function<set_notification_mode, Phases::OnLoadOrLive>;
  table.SetEventCallbacks = function<set_callbacks, Phases::OnLoadOrLive>;
}

}  // namespace

bool is_wanted(jvmtiEvent event) { return (wanted_events.load(std::memory_order_relaxed) & bit_of(event)) != 0; }

bool is_wanted(jvmtiEvent event, const Object* thread_object) {
  bool found = false;
  if (is_wanted(event))
    for_each_environment([&](const Environment& each) { found |= wants(each, event, thread_object); });
  return found;
}

bool wants(const Environment& environment, jvmtiEvent event, const Object* thread_object) {
  const ThreadRecord* record = find_record(thread_object);
  const ThreadSettings* settings = record != nullptr ? record->find_settings(environment) : nullptr;
  const EventSet enabled = environment.enabled_globally | (settings != nullptr ? settings->enabled.load() : 0);
  return (enabled & bit_of(event)) != 0 && can_receive(environment, event);
}

void change_interest(FunctionRef<void()> change) {
  const auto change_and_tell = [&] {
    change();
    tell_watchers({});
  };
  if (vm_phase() == Phase::OnLoad) return change_and_tell();
  in_vm([&](JavaThread& /*thread*/) { change_and_tell(); });
}

void tell_watchers(Handle<Object> thread_object) {
  const std::lock_guard lock(watchers_lock);
  EventSet events = 0;
  for_each_environment([&](const Environment& each) { events |= events_wanted_by(each); });
  wanted_events = events;
  for (const Watcher watcher : the_table().watchers) watcher(thread_object);
}

void disable_events_of(Handle<Object> thread_object) {
  ThreadRecord* record = find_record(thread_object.get());
  if (record == nullptr) return;
  bool had_any = false;
  for (ThreadSettings* each = record->settings; each != nullptr; each = each->next) {
    had_any |= each->enabled != 0;
    record->set_enabled(each->environment, each->enabled, false);
  }
  if (had_any) tell_watchers(thread_object);
}

AgentFrame::AgentFrame(JavaThread& thread)
    : thread_(thread),
      handles_(thread),
      outer_(thread.jni_locals.frame),
      earlier_exception_(handles_.keep(decode(thread.pending_exception))) {
  thread.pending_exception = 0;
  thread.jni_locals.frame.base = outer_.top;
}

AgentFrame::~AgentFrame() {
  thread_.jni_locals.frame = outer_;
  thread_.pending_exception = encode(earlier_exception_.get());
}

void for_each_listener(JavaThread& thread, jvmtiEvent event, FunctionRef<void(const Listener&)> visit) {
  if (!is_wanted(event)) return;
  for_each_environment([&](Environment& each) {
    void* callback = each.callbacks[index_of(event)];
    if (callback == nullptr || !wants(each, event, thread.running_object())) return;
    const HandleScope scope(thread);
    const minispot::adapter::PendingExceptionScope earlier_exception(thread);
    try {
      visit({thread, each, callback});
    } catch (const JavaException&) {
      take_pending_exception(thread);  // There is no memory for the arguments, so the event is lost.
    }
  });
}

}  // namespace minispot::jvmti
