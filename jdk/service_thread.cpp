#include "jdk/service_thread.h"

#include "jdk/release/release.h"
#include "runtime/calls.h"
#include "runtime/classes/known_classes.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/strings.h"

namespace minispot {
namespace {

constexpr int32_t kServicePriority = 9;

Object* system_group(const JavaThread& thread) {
  const int32_t parent_offset = find_field_offset(*known_class(KnownClass::ThreadGroup), "parent");
  Object* group = settings_of(thread.object())->get_ref(known_fields.ThreadSettings_group);
  while (Object* parent = group->get_ref(parent_offset)) group = parent;
  return group;
}

}  // namespace

void add_to_group(JavaThread& thread, Object* thread_object) {
  if (!release().groups_list_threads) return;
  Object* group = settings_of(thread_object)->get_ref(known_fields.ThreadSettings_group);
  call_virtual(thread, "add", "(Ljava/lang/Thread;)V", {group, thread_object});
}

void start_service_thread(JavaThread& thread, std::string_view name, ThreadBody body) {
  HandleScope scope(thread);
  const Handle<Object> group = scope.keep(system_group(thread));
  const Handle<Object> name_string = scope.keep(new_string(thread, name));
  const Handle<Object> service = scope.keep(construct(
      thread, *known_class(KnownClass::Thread), "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V", {group, name_string}));
  settings_of(service.get())->put(known_fields.ThreadSettings_daemon, true);
  settings_of(service.get())->put(known_fields.ThreadSettings_priority, kServicePriority);
  service->put_ref(known_fields.Thread_contextClassLoader, nullptr);
  add_to_group(thread, service.get());
  start_thread(thread, service, body);
}

}  // namespace minispot
