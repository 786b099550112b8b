// What the command line says too: system properties, where classes are searched, and how native methods are named.
#include <algorithm>
#include <filesystem>
#include <mutex>

#include "classfile/class_path.h"
#include "jdk/java_objects.h"
#include "jdk/native_binding.h"
#include "runtime/calls.h"
#include "runtime/classes/member_lookup.h"
#include "tooling/agents.h"
#include "tooling/jvmti/table.h"

namespace minispot::jvmti {
namespace {

constexpr std::string_view kAppendedBootPath = "jdk.boot.class.path.append";

std::vector<Property>& properties() { return *agent_host().properties; }

Property* find_property(std::string_view name) {
  const auto found = std::ranges::find(properties(), name, &Property::name);
  return found != properties().end() ? &*found : nullptr;
}

// These stand for module options.
bool is_internal(std::string_view name) { return name.starts_with("jdk.module.") && name != "jdk.module.main"; }

std::vector<std::string_view> property_names(Environment& /*environment*/) {
  std::vector<std::string_view> names;
  for (const Property& property : properties()) {
    if (!is_internal(property.name)) names.emplace_back(property.name);
  }
  return names;
}

std::string_view get_property(Environment& /*environment*/, std::string_view name) {
  const Property* property = find_property(name);
  require(property != nullptr && !is_internal(name), JVMTI_ERROR_NOT_AVAILABLE);
  return property->value;
}

// With no value, it only tells whether the property could be set.
void set_property(Environment& /*environment*/, std::string_view name, const char* value) {
  Property* property = find_property(name);
  const bool is_fixed = is_internal(name) || name.starts_with("java.vm.") || name == kAppendedBootPath;
  require(property != nullptr && !is_fixed, JVMTI_ERROR_NOT_AVAILABLE);
  if (value != nullptr) property->value = value;
}

void append_to_path_property(std::string_view name, std::string_view segment) {
  Property* property = find_property(name);
  if (property == nullptr) property = &properties().emplace_back(std::string(name), "");
  if (!property->value.empty()) property->value += ':';
  property->value += segment;
}

// Once the VM runs, a folder will not do.
void require_jar(const std::string& path) {
  std::error_code unreadable;
  require(std::filesystem::is_regular_file(path, unreadable) && ClassPathEntry::open(path) != nullptr,
          JVMTI_ERROR_ILLEGAL_ARGUMENT);
}

void add_to_boot_search(Environment& /*environment*/, std::string_view segment) {
  const std::string path(segment);
  vm_phase() == Phase::OnLoad ? append_to_path_property(kAppendedBootPath, path) : require_jar(path);
  append_to_boot_class_path(path);
}

void add_to_system_search(Environment& /*environment*/, std::string_view segment) {
  if (vm_phase() == Phase::OnLoad) return append_to_path_property("java.class.path", segment);
  in_vm([&](JavaThread& thread) {
    require_jar(std::string(segment));
    HandleScope scope(thread);
    const Handle<Object> path = scope.keep(new_platform_string(thread, std::string(segment)));
    Object* loader = read_static(*known_class(KnownClass::ClassLoader), "scl").as_object();
    Method* append = lookup_method(*loader->klass(), "appendToClassPathForInstrumentation", "(Ljava/lang/String;)V");
    require(append != nullptr && !append->is_static(), JVMTI_ERROR_CLASS_LOADER_UNSUPPORTED);
    call_method(thread, *append, Arguments{loader, path});
  });
}

std::mutex prefixes_lock;

// Also for an environment that is disposed of.
void publish_prefixes(Handle<Object> /*thread_object*/) {
  const std::lock_guard lock(prefixes_lock);
  std::vector<std::string> all;
  for_each_environment([&](const Environment& each) {
    all.insert(all.end(), each.native_prefixes.begin(), each.native_prefixes.end());
  });
  set_native_prefixes(std::move(all));
}

void set_prefixes(Environment& environment, jint count, const char* const* given) {
  std::vector<std::string> prefixes;
  for (const char* prefix : checked_list(count, given)) prefixes.emplace_back(&pointee(prefix));
  {
    const std::lock_guard lock(prefixes_lock);
    environment.native_prefixes = std::move(prefixes);
  }
  publish_prefixes({});
}

void set_prefix(Environment& environment, const char* prefix) {
  set_prefixes(environment, prefix != nullptr ? 1 : 0, &prefix);
}

JVMTI_ROWS(add_property_functions) {
  using enum Phases;
  table.GetSystemProperties = function<property_names, OnLoadOrLive>;
  table.GetSystemProperty = function<get_property, OnLoadOrLive>;
  table.SetSystemProperty = function<set_property, OnLoad>;
  table.AddToBootstrapClassLoaderSearch = function<add_to_boot_search, OnLoadOrLive>;
  table.AddToSystemClassLoaderSearch = function<add_to_system_search, OnLoadOrLive>;
  table.SetNativeMethodPrefix = function<set_prefix, Any, Capability::SetNativeMethodPrefix>;
  table.SetNativeMethodPrefixes = function<set_prefixes, Any, Capability::SetNativeMethodPrefix>;
  table.watch(publish_prefixes);
  table.offer({Capability::SetNativeMethodPrefix});
}

}  // namespace
}  // namespace minispot::jvmti
