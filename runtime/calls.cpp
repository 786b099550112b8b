#include "runtime/calls.h"

#include <vector>

#include "runtime/classes/class.h"
#include "runtime/classes/initialization.h"
#include "runtime/classes/member_lookup.h"
#include "runtime/exceptions.h"
#include "runtime/hooks.h"
#include "runtime/memory/allocation.h"
#include "runtime/threads/java_thread.h"

namespace minispot {
namespace {

// The values of `arguments`, whose types these are, after `work` that may collect.
std::vector<JavaValue> keep_across(JavaThread& thread, std::span<const BasicType> types, Arguments arguments,
                                   FunctionRef<void()> work) {
  HandleScope scope(thread);
  std::vector<JavaValue> values(arguments);
  std::vector<Handle<Object>> handles(values.size());
  for (size_t i = 0; i < values.size(); i++) {
    if (types[i] == BasicType::Reference) handles[i] = scope.keep(values[i].as_object());
  }
  work();
  for (size_t i = 0; i < values.size(); i++) {
    if (types[i] == BasicType::Reference) values[i] = handles[i];
  }
  return values;
}

}  // namespace

Method& required_method(Class& klass, std::string_view name, std::string_view descriptor) {
  Method* method = lookup_method(klass, name, descriptor);
  if (method == nullptr) fatal("the JDK's class {} has no method {}{}", klass.name, name, descriptor);
  return *method;
}

JavaValue call_method(JavaThread& thread, Method& method, std::span<const JavaValue> arguments) {
  ASSERT(arguments.size() == method.signature.count && !thread.has_pending_exception());
  JavaValue result;
  result.bits = hooks.call_java(thread, method, reinterpret_cast<const uint64_t*>(arguments.data()));
  if (thread.has_pending_exception()) throw JavaException();
  return result;
}

JavaValue call_static(JavaThread& thread, Class& klass, std::string_view name, std::string_view descriptor,
                      Arguments arguments) {
  Method& method = required_method(klass, name, descriptor);
  if (klass.is_initialized()) return call_method(thread, method, arguments);
  return call_method(thread, method, keep_across(thread, method.signature.arguments(), arguments, [&] {
                       initialize_class(thread, klass);
                     }));
}

JavaValue call_virtual(JavaThread& thread, std::string_view name, std::string_view descriptor, Arguments arguments) {
  return call_method(thread, required_method(*arguments.begin()->as_object()->klass(), name, descriptor), arguments);
}

Object* construct(JavaThread& thread, Class& klass, std::string_view descriptor, Arguments arguments) {
  Method& constructor = required_method(klass, "<init>", descriptor);
  HandleScope scope(thread);
  const Handle<Object> instance = scope.keep<Object>(nullptr);
  std::vector<JavaValue> values = keep_across(thread, constructor.signature.arguments().subspan(1), arguments, [&] {
    initialize_class(thread, klass);
    instance.set(new_instance(thread, &klass));
  });
  values.insert(values.begin(), instance);
  call_method(thread, constructor, values);
  return instance.get();
}

}  // namespace minispot
