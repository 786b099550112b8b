// The natives through which the library learns what the command line said.
#include "classfile/descriptor.h"
#include "jdk/java_objects.h"
#include "jdk/native_adapter.h"
#include "jdk/native_binding.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/strings.h"
#include "vm/boot.h"

namespace minispot {
namespace {

RefArray* new_platform_strings(JavaThread& thread, const std::vector<std::string>& texts) {
  return map_to_array(thread, *known_class(KnownClass::String), texts,
                      [&](const std::string& text) { return new_platform_string(thread, text); });
}

// Names and values alternate.
RefArray* properties(JavaThread& thread) {
  std::vector<std::string> texts;
  for (const Property& property : vm_options().properties) texts.insert(texts.end(), {property.name, property.value});
  return new_platform_strings(thread, texts);
}

RefArray* input_arguments(JavaThread& thread) { return new_platform_strings(thread, vm_options().input_arguments); }

bool has_assertions(JavaThread& /*thread*/, Unused /*class_class*/, Class& klass) {
  return klass.file != nullptr && vm_options().assertions.enabled_for(klass.name, klass.loader->is_boot());
}

// Fills two parallel arrays with the rules for packages, or with those for classes.
void add_rules(JavaThread& thread, Handle<Object> directives, bool for_packages) {
  std::vector<AssertionRule> rules = vm_options().assertions.rules;
  std::erase_if(rules, [&](const AssertionRule& rule) { return rule.is_package != for_packages; });
  RefArray* names = map_to_array(thread, *known_class(KnownClass::String), rules,
                                 [&](const AssertionRule& rule) { return new_string(thread, dotted_name(rule.name)); });
  write_field(directives.get(), for_packages ? "packages" : "classes", names);
  Array* enabled = new_array(thread, primitive_array_class(BasicType::Boolean), static_cast<int32_t>(rules.size()));
  std::transform(rules.begin(), rules.end(), enabled->data<bool>(), std::mem_fn(&AssertionRule::enabled));
  write_field(directives.get(), for_packages ? "packageEnabled" : "classEnabled", enabled);
}

Object* assertion_directives(JavaThread& thread, Unused /*class_loader*/) {
  HandleScope scope(thread);
  Handle<Object> directives = scope.keep(new_jdk_instance(thread, "java/lang/AssertionStatusDirectives"));
  add_rules(thread, directives, /*for_packages=*/false);
  add_rules(thread, directives, /*for_packages=*/true);
  write_field(directives.get(), "deflt", vm_options().assertions.user_default);
  return directives.get();
}

}  // namespace

JVM_EXPORT(GetProperties, properties);
JVM_EXPORT(GetVmArguments, input_arguments);
JVM_EXPORT(DesiredAssertionStatus, has_assertions);
JVM_EXPORT(AssertionStatusDirectives, assertion_directives);

}  // namespace minispot
