#include "tooling/library_reports.h"

#include "base/text.h"
#include "jdk/java_objects.h"
#include "jdk/native_adapter.h"
#include "jdk/native_binding.h"
#include "runtime/calls.h"
#include "tooling/launch.h"

namespace minispot {
namespace {

std::string ask_vm_support(JavaThread& thread, std::string_view method) {
  return text_of_bytes(call_static(thread, jdk_class(thread, "jdk/internal/vm/VMSupport"), method, "()[B"));
}

Object* add_agent_properties(JavaThread& thread, Handle<Object> properties) {
  const auto put = [&](const std::string& name, const std::string& value) {
    HandleScope scope(thread);
    const Handle<Object> key = scope.keep(new_platform_string(thread, name));
    Object* text = new_platform_string(thread, value);
    call_virtual(thread, "put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;", {properties, key, text});
  };
  put("sun.java.command", std::string(launch.property("sun.java.command")));
  put("sun.jvm.args", join(launch.arguments, " "));
  put("sun.jvm.flags", "");
  return properties.get();
}

}  // namespace

std::string serialized_system_properties(JavaThread& thread) {
  return ask_vm_support(thread, "serializePropertiesToByteArray");
}

std::string serialized_agent_properties(JavaThread& thread) {
  return ask_vm_support(thread, "serializeAgentPropertiesToByteArray");
}

std::string text_of_bytes(JavaValue array) {
  const std::span<const char> bytes = static_cast<Array*>(array.as_object())->elements<char>();
  return {bytes.begin(), bytes.end()};
}

JVM_EXPORT(InitAgentProperties, add_agent_properties);

}  // namespace minispot
