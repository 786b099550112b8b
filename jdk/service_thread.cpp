#include "jdk/service_thread.h"

#include "runtime/calls.h"
#include "runtime/classes/known_classes.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/strings.h"

namespace minispot {
namespace {

constexpr int32_t kServicePriority = 9;

Object* system_group(const JavaThread& thread) {
  const int32_t parent_offset = find_field_offset(*known_class(KnownClass::ThreadGroup), "parent");
  Object* group = thread.object()->get_ref(known_fields.Thread_group);
  while (Object* parent = group->get_ref(parent_offset)) group = parent;
  return group;
}

}  // namespace

void start_service_thread(JavaThread& thread, std::string_view name, ThreadBody body) {
  HandleScope scope(thread);
  const Handle<Object> group = scope.keep(system_group(thread));
  const Handle<Object> name_string = scope.keep(new_string(thread, name));
  const Handle<Object> service = scope.keep(construct(
      thread, *known_class(KnownClass::Thread), "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V", {group, name_string}));
  service->put(known_fields.Thread_daemon, true);
  service->put(known_fields.Thread_priority, kServicePriority);
  service->put_ref(known_fields.Thread_contextClassLoader, nullptr);
  call_virtual(thread, "add", "(Ljava/lang/Thread;)V", {group, service});
  start_thread(thread, service, body);
}

}  // namespace minispot
