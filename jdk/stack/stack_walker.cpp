// The natives of StackWalker. The VM fills a first batch of frames and calls the library back, which asks for more
// batches from inside that call. The walk's position stays on the C++ stack meanwhile; its address is the "anchor".
#include "jdk/java_objects.h"
#include "jdk/member_names.h"
#include "jdk/native_adapter.h"
#include "jdk/stack/live_frames.h"
#include "jdk/stack/stack_trace.h"
#include "runtime/calls.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/method_handles.h"
#include "runtime/code/stack_walk.h"

namespace minispot {
namespace {

// The bits of a walk's mode.
constexpr int64_t kClassesOnly = 0x2;
constexpr int64_t kFindsCallerClass = 0x4;
constexpr int64_t kShowsHiddenFrames = 0x20;
constexpr int64_t kShowsLocals = 0x100;

constexpr std::string_view kAbstractWalker = "java/lang/StackStreamFactory$AbstractStackWalker";

bool is_part_of_walker(const Class& klass) {
  if (!klass.loader->is_boot()) return false;
  return klass.name == "java/lang/StackWalker" || klass.name == kAbstractWalker ||
         (klass.super != nullptr && klass.super->name == kAbstractWalker);
}

void fill_frame_info(JavaThread& thread, Object* object, const JavaFrames& frame, bool with_values) {
  HandleScope scope(thread);
  const Handle<Object> info = scope.keep(object);
  write_field(info.get(), "bci", frame.bci());
  set_member_name(thread, scope.keep(read_field(info.get(), "memberName").as_object()), frame.method());
  if (with_values) fill_live_values(thread, info, frame);
}

// Returns the index after the last frame that it filled in.
int32_t fill_batch(JavaThread& thread, Unused /*walker*/, int64_t mode, JavaFrames* frames, int32_t count,
                   int32_t start, Handle<RefArray> buffer) {
  if (buffer->length() < start + count) {
    throw_new(thread, KnownClass::IllegalArgumentException, "not enough space in buffers");
  }
  const bool shows_hidden_frames = (mode & (kShowsHiddenFrames | kFindsCallerClass)) == kShowsHiddenFrames;
  int32_t end = start;
  for (; !frames->done() && end < start + count; frames->next()) {
    Method& method = frames->method();
    if (method.is_hidden() && !shows_hidden_frames) continue;
    if ((mode & kFindsCallerClass) != 0 && end == start && method.hints.has(Hint::CallerSensitive)) {
      throw_formatted(thread, KnownClass::UnsupportedOperationException,
                      "StackWalker::getCallerClass called from @CallerSensitive '{}' method", method.declaration());
    }
    if ((mode & kClassesOnly) != 0) {
      buffer->store(end++, method.holder->mirror());
    } else {
      fill_frame_info(thread, buffer->at(end++), *frames, (mode & kShowsLocals) != 0);
    }
  }
  return end;
}

Object* begin_walk(JavaThread& thread, Handle<Object> walker, int64_t mode, int32_t skipped, int32_t count,
                   int32_t start, Handle<RefArray> buffer) {
  JavaFrames frames(thread);
  while (!frames.done() && is_part_of_walker(*frames.method().holder)) frames.next();
  for (int32_t i = 0; i < skipped && !frames.done(); i++) frames.next();
  int32_t end = fill_batch(thread, {}, mode, &frames, count, start, buffer);
  Method& consume = required_method(jdk_class(thread, kAbstractWalker), "doStackWalk", "(JIIII)Ljava/lang/Object;");
  JavaValue arguments[] = {walker, reinterpret_cast<int64_t>(&frames), skipped, count, start, end};
  return call_method(thread, consume, arguments).as_object();
}

void fill_element_from_info(JavaThread& thread, Handle<Object> element, Handle<Object> info) {
  const Method& method = *method_of_member_name(read_field(info.get(), "memberName").as_object());
  fill_stack_trace_element(thread, element, method, read_field(info.get(), "bci").as_int());
}

}  // namespace

JVM_EXPORT(CallStackWalk, begin_walk);
JVM_EXPORT(MoreStackWalk, fill_batch);
JVM_EXPORT(InitStackTraceElement, fill_element_from_info);

}  // namespace minispot
