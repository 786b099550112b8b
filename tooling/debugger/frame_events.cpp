#include "tooling/debugger/frame_events.h"

#include "base/java_release.h"
#include "runtime/classes/resolution.h"
#include "tooling/debugger/breakpoint_functions.h"
#include "tooling/debugger/java_values.h"
#include "tooling/debugger/suspension.h"
#include "tooling/debugger/thread_stack.h"
#include "tooling/debugger/watching.h"
#include "tooling/exposure.h"
#include "tooling/jvmti/events.h"
#include "tooling/jvmti/table.h"
#include "tooling/jvmti/thread_records.h"
#include "tooling/redefinition/obsolete_methods.h"

namespace minispot::jvmti {
namespace {

// Between a carrier's frames and its virtual thread's, an event would belong to neither.
bool is_reportable(const JavaThread& thread, const Method& method) {
  return owner_of_newest_frames(thread) == thread.running_object() && !switches_threads(method);
}

bool is_to_report(const JavaThread& thread, const Method& method, jvmtiEvent event) {
  return is_wanted(event, thread.running_object()) && is_reportable(thread, method);
}

Method* method_in(InterpreterFrame frame) { return &method_as_agents_see(frame.body()); }
jlocation location_in(InterpreterFrame frame) { return frame.bci(); }

// A value that is about to go to an agent. A handle in the caller's scope follows it.
class HeldValue {
 public:
  HeldValue(JavaThread& thread, BasicType type, JavaValue value)
      : type_(type),
        value_(value),
        handle_(thread.handles.push(type == BasicType::Reference ? value.as_object() : nullptr)) {}

  JavaValue get() const { return type_ == BasicType::Reference ? JavaValue(handle_) : value_; }
  bool is_object() const { return !handle_.is_null(); }
  friend jvalue to_agent(const HeldValue& held) { return to_jvalue(held.type_, held.get()); }

 private:
  BasicType type_;
  JavaValue value_;
  Handle<Object> handle_;
};

void report_frame_pop(JavaThread& thread, InterpreterFrame frame, bool is_by_exception) {
  if (!is_end_awaited(thread, frame)) return;
  std::vector<FramePopRequest>& requests = record_of(owner_of_newest_frames(thread)).debug.frame_pops;
  const int height = VisibleFrames(JavaFrames(thread)).height();
  for_each_listener(thread, JVMTI_EVENT_FRAME_POP, [&](const Listener& listener) {
    if (std::ranges::count(requests, FramePopRequest{&listener.environment, height, frame.method()}) == 0) return;
    listener.call(current_thread(thread), method_in(frame), is_by_exception);
  });
  std::erase_if(requests, [&](const FramePopRequest& each) { return each.height >= height; });
  update_own_watching(thread);
}

struct CatchSite {
  Method* method = nullptr;
  jlocation location = 0;
};

// Where the exception will be caught, as far as can be told now: native code may catch it too.
CatchSite find_catch_site(JavaThread& thread, Handle<Object> exception) {
  for (VisibleFrames frame{JavaFrames(thread)}; !frame.done(); frame.next()) {
    MethodBody& body = frame.body();
    for (const HandlerEntry& entry : body.code.handlers()) {
      if (!entry.covers(frame.bci())) continue;
      // A class that is not loaded has no instances.
      const Class* caught = entry.catch_type_index != 0 ? peek_class(*body.edition, entry.catch_type_index) : nullptr;
      const bool catches =
          caught != nullptr ? is_instance_of(exception.get(), *caught)
                            : entry.catch_type_index == 0 ||
                                  fits_descriptor(exception.get(),
                                                  fmt::format("L{};", body.pool().class_name(entry.catch_type_index)));
      if (catches) return {&method_as_agents_see(body), entry.handler};
    }
  }
  return {};
}

void request_frame_pop(JavaThread& thread, Environment& environment, LiveThread target, jint depth) {
  const auto add_request = [&](const ThreadStack& stack) {
    require(target.get() == thread.running_object() || is_suspended(target.get()), JVMTI_ERROR_THREAD_NOT_SUSPENDED);
    const VisibleFrames frame = stack.frames.at_depth(depth);
    require(!frame.method().is_native(), JVMTI_ERROR_OPAQUE_FRAME);
    const FramePopRequest request = {&environment, frame.height(), &frame.method()};
    std::vector<FramePopRequest>& requests = record_of(target.get()).debug.frame_pops;
    require(std::ranges::count(requests, request) == 0, JVMTI_ERROR_DUPLICATE);
    requests.push_back(request);
  };
  open_stack(thread, target, add_request);
  update_watching();
}

void clear_frame_pops(JavaThread& thread, Environment& environment, LiveThread target) {
  read_stack(thread, target, [&](const ThreadStack& /*stack*/) {
    std::erase_if(record_of(target.get()).debug.frame_pops,
                  [&](const FramePopRequest& each) { return each.environment == &environment; });
  });
  update_watching();
}

JVMTI_ROWS(add_frame_pop_functions) {
  constexpr int kClearAllFramePops = 67;
  table.NotifyFramePop = function<request_frame_pop, Phases::Live, Capability::GenerateFramePopEvents>;
  if (java_release >= 25)
    table.slot<jthread>(kClearAllFramePops) =
        function<clear_frame_pops, Phases::Live, Capability::GenerateFramePopEvents>;
}

}  // namespace

bool is_end_awaited(JavaThread& thread, InterpreterFrame frame) {
  const ThreadRecord* record = find_record(owner_of_newest_frames(thread));
  if (record == nullptr || std::ranges::count(record->debug.frame_pops, frame.method(), &FramePopRequest::method) == 0)
    return false;
  return std::ranges::count(record->debug.frame_pops, VisibleFrames(JavaFrames(thread)).height(),
                            &FramePopRequest::height) != 0;
}

void report_position(JavaThread& thread, InterpreterFrame frame, jvmtiEvent event) {
  if (is_to_report(thread, *frame.method(), event))
    post(thread, event, current_thread(thread), method_in(frame), location_in(frame));
}

void report_entry(JavaThread& thread, InterpreterFrame frame) {
  if (!is_to_report(thread, *frame.method(), JVMTI_EVENT_METHOD_ENTRY)) return;
  post(thread, JVMTI_EVENT_METHOD_ENTRY, current_thread(thread), method_in(frame));
}

JavaValue report_exit(JavaThread& thread, InterpreterFrame frame, std::optional<JavaValue> result) {
  const HandleScope scope(thread);
  const HeldValue held(thread, result ? frame.method()->signature.result : BasicType::Void,
                       result.value_or(JavaValue()));
  if (is_to_report(thread, *frame.method(), JVMTI_EVENT_METHOD_EXIT) &&
      (!held.is_object() || expose_own_objects(thread))) {
    for_each_listener(thread, JVMTI_EVENT_METHOD_EXIT, [&](const Listener& listener) {
      listener.call(current_thread(thread), method_in(frame), !result, held);
    });
  }
  report_frame_pop(thread, frame, !result);
  return held.get();
}

void report_throw(JavaThread& thread, InterpreterFrame frame, Handle<Object> exception) {
  if (!is_to_report(thread, *frame.method(), JVMTI_EVENT_EXCEPTION)) return;
  const CatchSite site = find_catch_site(thread, exception);
  post(thread, JVMTI_EVENT_EXCEPTION, current_thread(thread), method_in(frame), location_in(frame), exception,
       site.method, site.location);
}

void report_catch(JavaThread& thread, InterpreterFrame frame, Handle<Object> exception) {
  if (!is_to_report(thread, *frame.method(), JVMTI_EVENT_EXCEPTION_CATCH)) return;
  post(thread, JVMTI_EVENT_EXCEPTION_CATCH, current_thread(thread), method_in(frame), location_in(frame), exception);
}

std::optional<JavaValue> report_field_use(JavaThread& thread, Field& field, Handle<Object> object,
                                          std::optional<JavaValue> stored) {
  const jvmtiEvent event = stored ? JVMTI_EVENT_FIELD_MODIFICATION : JVMTI_EVENT_FIELD_ACCESS;
  if (!is_watched(field, stored.has_value())) return stored;
  const VisibleFrames frame{JavaFrames(thread)};
  if (frame.done() || !is_to_report(thread, frame.method(), event)) return stored;
  const HandleScope scope(thread);
  const HeldValue held(thread, stored ? field.type : BasicType::Void, stored.value_or(JavaValue()));
  const jlocation location = std::max<jlocation>(frame.location(), 0);
  if (expose_own_objects(thread)) {
    for_each_listener(thread, event, [&](const Listener& listener) {
      const auto call = [&](const auto&... more) {
        listener.call(current_thread(thread), &method_as_agents_see(frame.body()), location, field.holder, object,
                      &field, more...);
      };
      stored ? call(letter_of(field.type), held) : call();
    });
  }
  return stored ? std::optional(held.get()) : std::nullopt;
}

}  // namespace minispot::jvmti
