#include "jdk/native_binding.h"

#include <dlfcn.h>

#include <mutex>
#include <ranges>

#include "base/log_topics.h"
#include "base/text.h"
#include "classfile/descriptor.h"
#include "classfile/modified_utf8.h"
#include "jdk/vm_natives.h"
#include "runtime/calls.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/strings.h"
#include "runtime/observers.h"

// The linker names the two ends of the section of VM_NATIVES so.
extern const minispot::VmNatives* first_vm_natives[] asm("__start_minispot_natives");
extern const minispot::VmNatives* end_of_vm_natives[] asm("__stop_minispot_natives");

namespace minispot {
namespace {

std::string library_folder;
void* java_library = nullptr;

struct AgentAdditions {
  std::mutex lock;
  std::vector<void*> libraries;
  std::vector<std::string> prefixes;
};
constinit AgentAdditions from_agents;

std::vector<std::string> native_prefixes() {
  const std::lock_guard guard(from_agents.lock);
  return from_agents.prefixes;
}

void* find_in_agents(const std::string& symbol) {
  const std::lock_guard guard(from_agents.lock);
  for (void* library : from_agents.libraries) {
    if (void* address = dlsym(library, symbol.c_str())) return address;
  }
  return nullptr;
}

// The method that a prefixed one stands in for, or else the same.
const Method& wrapper_of(const Method& method) {
  std::string_view name = method.name;
  const std::vector<std::string> prefixes = native_prefixes();
  for (const std::string& prefix : std::views::reverse(prefixes)) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  const Method* wrapper = name != method.name ? method.holder->find_method(name, method.descriptor) : nullptr;
  return wrapper != nullptr && !wrapper->is_native() ? *wrapper : method;
}

void* find_among(const VmNativesOfClass& natives, const Method& method) {
  if (natives.class_name != method.holder->name) return nullptr;
  for (const VmNative& native : natives.methods) {
    if (native.name != method.name || (!native.descriptor.empty() && native.descriptor != method.descriptor)) continue;
    GUARANTEE(native.function.argument_count == method.signature.count + (method.is_static() ? 1 : 0));
    return native.function.address;
  }
  return nullptr;
}

void* find_vm_native(const Method& method) {
  if (!method.holder->loader->is_boot()) return nullptr;
  for (const VmNatives* table : std::span(+first_vm_natives, +end_of_vm_natives)) {
    for (const VmNativesOfClass& natives : *table) {
      if (void* address = find_among(natives, method)) return address;
    }
  }
  return nullptr;
}

bool is_ascii_alphanumeric(uint16_t unit) {
  return (unit >= 'a' && unit <= 'z') || (unit >= 'A' && unit <= 'Z') || (unit >= '0' && unit <= '9');
}

std::string mangle(std::string_view text) {
  std::vector<uint16_t> units(decoded_size(text).length);
  decode_modified_utf8(text, units.data());
  std::string mangled;
  for (uint16_t unit : units) {
    switch (unit) {
      case '/': mangled += '_'; break;
      case '_': mangled += "_1"; break;
      case ';': mangled += "_2"; break;
      case '[': mangled += "_3"; break;
      default:
        if (is_ascii_alphanumeric(unit)) {
          mangled += static_cast<char>(unit);
        } else {
          mangled += fmt::format("_0{:04x}", unit);
        }
    }
  }
  return mangled;
}

// Where the library also takes the method, it checks that its module may use native code.
int64_t ask_loader(JavaThread& thread, const Method& method, const std::string& symbol) {
  constexpr std::string_view kWithMethod =
      "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J";
  Class& loaders = *known_class(KnownClass::ClassLoader);
  const Class& holder = *method.holder;
  HandleScope scope(thread);
  const Handle<Object> name = scope.keep(new_string(thread, symbol));
  if (loaders.find_method("findNative", kWithMethod) == nullptr) {
    return call_static(thread, loaders, "findNative", "(Ljava/lang/ClassLoader;Ljava/lang/String;)J",
                       {holder.loader->java_object(), name})
        .as_long();
  }
  Object* method_name = new_string(thread, method.name);
  return call_static(thread, loaders, "findNative", kWithMethod,
                     {holder.loader->java_object(), holder.mirror(), name, method_name})
      .as_long();
}

void* find_symbol(JavaThread& thread, const Method& method, const std::string& symbol) {
  if (method.holder->loader->is_boot()) {
    if (void* address = dlsym(java_library, symbol.c_str())) return address;
  }
  const int64_t address = ask_loader(thread, method, symbol);
  return address != 0 ? reinterpret_cast<void*>(address) : find_in_agents(symbol);
}

// After the `_` that separates the parts of a symbol, these digits would read as an escape, and so as another name.
bool reads_as_escape(std::string_view names) {
  return std::ranges::any_of(split(names, '/'), [](std::string_view part) {
    return !part.empty() && part.front() >= '0' && part.front() <= '3';
  });
}

// The two symbols that may define a method, by the JNI specification. For `p.Foo.get_all(int[])`:
//
//     Java_p_Foo_get_1all        Java_p_Foo_get_1all___3I
void* find_in_libraries(JavaThread& thread, const Method& method, std::string_view prefix = "Java") {
  const Class& holder = *method.holder;
  if (reads_as_escape(holder.name) || reads_as_escape(method.name)) return nullptr;
  std::string symbol = fmt::format("{}_{}_{}", prefix, mangle(holder.name), mangle(method.name));
  if (void* address = find_symbol(thread, method, symbol)) return address;
  if (reads_as_escape(method.descriptor.substr(0, method.descriptor.find(')')))) return nullptr;
  symbol += "__";
  for (const std::string_view parameter : Parameters(method.descriptor)) symbol += mangle(parameter);
  return find_symbol(thread, method, symbol);
}

// A throwable stays pending.
template <typename Result, typename... Args>
Result call_java_library(JavaThread& thread, const char* name, Args... arguments) {
  auto* function = reinterpret_cast<Result (*)(JNIEnv*, Args...)>(dlsym(java_library, name));
  const SafeScope in_native_code(thread, ThreadState::Native);
  return function(jni_env_of(thread), arguments...);
}

}  // namespace

std::string open_java_library(const std::string& java_home) {
  library_folder = java_home + "/lib";
  java_library = dlopen((library_folder + "/libjava.so").c_str(), RTLD_LAZY);
  return java_library == nullptr ? dlerror() : "";
}

Object* new_platform_string(JavaThread& thread, const std::string& text) {
  if (is_ascii(text)) return new_string(thread, text);
  jstring string = call_java_library<jstring>(thread, "JNU_NewStringPlatform", text.c_str());
  if (thread.has_pending_exception()) throw JavaException();
  return object_of(string);
}

std::string platform_text_of(JavaThread& thread, Handle<Object> string) {
  if (std::string text = string_to_utf8(string.get()); is_ascii(text)) return text;
  constexpr jboolean* kIsCopy = nullptr;
  const std::unique_ptr<char, decltype(&std::free)> text(
      call_java_library<char*>(thread, "JNU_GetStringPlatformChars", reinterpret_cast<jstring>(string.slot()), kIsCopy),
      &std::free);
  if (thread.has_pending_exception()) throw JavaException();
  return text.get();
}

// libjimage asks, for a compressed resource.
C_EXPORT void* JVM_LoadZipLibrary() { return dlopen((library_folder + "/libzip.so").c_str(), RTLD_LAZY); }

NativeFunction bind_native(JavaThread& thread, Method& method) {
  const Method& wrapper = wrapper_of(method);
  if (void* address = find_vm_native(wrapper)) {
    method.native_function = address;
    return {address, true};
  }
  if (void* registered = method.native_function) return {registered, false};
  void* address = find_in_libraries(thread, method);
  if (address == nullptr && &wrapper != &method) address = find_in_libraries(thread, wrapper);
  if (address == nullptr) throw_formatted(thread, KnownClass::UnsatisfiedLinkError, "'{}'", method.declaration());
  if (is_noted(LogTopic::Natives))
    note(LogTopic::Natives, "[Dynamic-linking native method {}.{} ... JNI]", method.holder->java_name(), method.name);
  observers.native_bound(thread, method, address);
  method.native_function = address;
  return {address, false};
}

const void* find_critical_native(JavaThread& thread, const Method& method) {
  const auto holds_references = [](std::string_view type) { return type.ends_with(';') || type.starts_with("[["); };
  if (!method.is_static() || method.is_synchronized() || method.signature.result == BasicType::Reference)
    return nullptr;
  for (const std::string_view parameter : Parameters(method.descriptor)) {
    if (holds_references(parameter)) return nullptr;
  }
  return find_in_libraries(thread, method, "JavaCritical");
}

void register_native(JavaThread& thread, Method& method, void* function) {
  if (find_vm_native(wrapper_of(method)) != nullptr) return;
  if (is_noted(LogTopic::Natives) && function != nullptr)
    note(LogTopic::Natives, "[Registering JNI native method {}.{}]", method.holder->java_name(), method.name);
  if (function != nullptr) observers.native_bound(thread, method, function);
  method.native_function = function;
}

void add_agent_library(void* library) {
  const std::lock_guard guard(from_agents.lock);
  from_agents.libraries.push_back(library);
}

bool has_agent_libraries() {
  const std::lock_guard guard(from_agents.lock);
  return !from_agents.libraries.empty();
}

void set_native_prefixes(std::vector<std::string> prefixes) {
  const std::lock_guard guard(from_agents.lock);
  from_agents.prefixes = std::move(prefixes);
}

Method& wrapped_native(Method& method) {
  if (method.access.is_native()) return method;
  for (Method& other : method.holder->methods) {
    if (other.access.is_native() && &wrapper_of(other) == &method) return other;
  }
  return method;
}

}  // namespace minispot
