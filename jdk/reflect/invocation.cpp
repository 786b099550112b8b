// Method.invoke and Constructor.newInstance, until the library has generated an accessor for the member.
#include "jdk/java_objects.h"
#include "jdk/native_adapter.h"
#include "jdk/reflect/conversions.h"
#include "jdk/reflect/members.h"
#include "runtime/calls.h"
#include "runtime/classes/dispatch.h"
#include "runtime/classes/initialization.h"

namespace minispot {
namespace {

JavaValue convert_argument(JavaThread& thread, Object* argument, const Class& type) {
  if (type.is_primitive()) return unbox_and_widen(thread, argument, type.type);
  if (argument != nullptr && !is_instance_of(argument, type)) throw_type_mismatch(thread);
  return argument;
}

// Collects only when it throws. `receiver` is null for a static method.
std::vector<JavaValue> convert_arguments(JavaThread& thread, Object* executable, Object* receiver,
                                         RefArray* arguments) {
  auto* types = static_cast<RefArray*>(read_field(executable, "parameterTypes").as_object());
  if (types->length() != (arguments == nullptr ? 0 : arguments->length())) {
    throw_new(thread, KnownClass::IllegalArgumentException, "wrong number of arguments");
  }
  std::vector<JavaValue> values;
  if (receiver != nullptr) values.emplace_back(receiver);
  for (int32_t i = 0; i < types->length(); i++) {
    values.push_back(convert_argument(thread, arguments->at(i), *class_of_mirror(types->at(i))));
  }
  return values;
}

JavaValue call_wrapping_exceptions(JavaThread& thread, Method& method, std::span<const JavaValue> arguments) {
  HandleScope scope(thread);
  Handle<Object> cause;
  try {
    return call_method(thread, method, arguments);
  } catch (const JavaException&) {
    cause = scope.keep(take_pending_exception(thread));
  }
  Class& wrapper = *load_known_class(thread, KnownClass::InvocationTargetException);
  throw_object(thread, construct(thread, wrapper, "(Ljava/lang/Throwable;)V", {cause}));
}

Method& select_for_receiver(JavaThread& thread, Method& method, Object* receiver) {
  if (!is_instance_of(non_null(thread, receiver), *method.holder)) {
    throw_new(thread, KnownClass::IllegalArgumentException, "object is not an instance of declaring class");
  }
  return *select_method(*receiver->klass(), method);
}

Object* invoke_method(JavaThread& thread, Handle<Object> reflected, Handle<Object> receiver,
                      Handle<RefArray> arguments) {
  Method& method = method_of_executable(reflected.get());
  initialize_class(thread, *method.holder);
  Method& target = method.is_static() ? method : select_for_receiver(thread, method, receiver.get());
  std::vector<JavaValue> values =
      convert_arguments(thread, reflected.get(), method.is_static() ? nullptr : receiver.get(), arguments.get());
  return box_if_primitive(thread, call_wrapping_exceptions(thread, target, values), method.signature.result);
}

Object* invoke_constructor(JavaThread& thread, Handle<Object> reflected, Handle<RefArray> arguments) {
  Method& constructor = method_of_executable(reflected.get());
  HandleScope scope(thread);
  Handle<Object> object = scope.keep(allocate_instance(thread, *constructor.holder));
  call_wrapping_exceptions(thread, constructor,
                           convert_arguments(thread, reflected.get(), object.get(), arguments.get()));
  return object.get();
}

}  // namespace

JVM_EXPORT(InvokeMethod, invoke_method);
JVM_EXPORT(NewInstanceFromConstructor, invoke_constructor);

}  // namespace minispot
