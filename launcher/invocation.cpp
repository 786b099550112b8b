// JNI's invocation API: how a launcher or any other C program creates the VM, attaches threads to it and ends it.
#include <fcntl.h>
#include <unistd.h>

#include "base/flags.h"
#include "image/steps.h"
#include "jdk/jni/function_table.h"
#include "jdk/native_adapter.h"
#include "jdk/service_thread.h"
#include "runtime/calls.h"
#include "runtime/classes/strings.h"
#include "runtime/observers.h"
#include "runtime/threads/threads.h"
#include "tooling/agents.h"
#include "vm/boot.h"

namespace minispot {
namespace {

jint get_env(JavaVM* /*vm*/, void** env, jint version) {
  *env = nullptr;
  if (is_jvmti_version(version)) return new_jvmti_environment(env, version);
  JavaThread* thread = JavaThread::current();
  if (life >= Life::Ended || thread == nullptr) return JNI_EDETACHED;
  if (!is_supported_jni_version(version)) return JNI_EVERSION;
  *env = jni_env_of(*thread);
  return JNI_OK;
}

bool give_thread_object(JavaThread& thread, const JavaVMAttachArgs& arguments) {
  try {
    HandleScope scope(thread);
    Handle<Object> group = scope.keep(arguments.group == nullptr ? main_thread_group() : object_of(arguments.group));
    Handle<Object> name = scope.keep(arguments.name == nullptr ? nullptr : new_string(thread, arguments.name));
    create_thread_object(thread, group, name);
    add_to_group(thread, thread.object());
    return true;
  } catch (const JavaException&) {
    take_pending_exception(thread);
    return false;
  }
}

template <bool is_daemon>
jint attach(JavaVM* /*vm*/, void** env, void* given) {
  if (life != Life::Running) return JNI_ERR;
  if (JavaThread::current() == nullptr) {
    auto* arguments = static_cast<JavaVMAttachArgs*>(given);
    bool has_arguments = arguments != nullptr && is_supported_jni_version(arguments->version);
    const JavaFloatModeScope float_mode;
    JavaThread& thread = attach_current_thread(is_daemon);
    if (!give_thread_object(thread, has_arguments ? *arguments : JavaVMAttachArgs{})) {
      detach_current_thread(thread);
      return JNI_ERR;
    }
    observers.thread_started(thread);
    thread.leave_running(ThreadState::Native);
  }
  *env = jni_env_of(*JavaThread::current());
  return JNI_OK;
}

jint detach(JavaVM* /*vm*/) {
  JavaThread* thread = JavaThread::current();
  if (life >= Life::Ended) return JNI_ERR;
  if (thread == nullptr) return JNI_OK;
  bool is_called_from_java = thread->exit_frame != nullptr;
  if (is_called_from_java) return JNI_ERR;
  const JavaFloatModeScope float_mode;
  thread->resume_running();
  detach_current_thread(*thread);
  return JNI_OK;
}

jint destroy(JavaVM* vm) {
  std::string name = "DestroyJavaVM";
  JavaVMAttachArgs arguments = {.version = JNI_VERSION_10, .name = name.data(), .group = nullptr};
  void* env = nullptr;
  if (jint status = attach<false>(vm, &env, &arguments); status != JNI_OK) return status;
  JavaThread& thread = JavaThread::of_jni_env(env);
  if (thread.exit_frame != nullptr) return JNI_ERR;
  const JavaFloatModeScope float_mode;
  thread.resume_running();
  thread.pending_exception = 0;
  shut_down_vm(thread);
  return JNI_OK;
}

constexpr JNIInvokeInterface_ kInvocationFunctions = {
    .reserved0 = nullptr,
    .reserved1 = nullptr,
    .reserved2 = nullptr,
    .DestroyJavaVM = destroy,
    .AttachCurrentThread = attach<false>,
    .DetachCurrentThread = detach,
    .GetEnv = get_env,
    .AttachCurrentThreadAsDaemon = attach<true>,
};
JavaVM the_vm = {&kInvocationFunctions};

// Takes out the options that carry a function. Of those the VM calls only "exit".
std::vector<std::string> textual_options(const JavaVMInitArgs& arguments) {
  std::vector<std::string> texts;
  for (const JavaVMOption& option : std::span(arguments.options, arguments.nOptions)) {
    std::string_view text = option.optionString;
    if (text == "exit") {
      embedder_exit_hook = reinterpret_cast<void (*)(jint)>(option.extraInfo);
    } else if (text != "vfprintf" && text != "abort") {
      texts.emplace_back(text);
    }
  }
  return texts;
}

// What the JDK's launcher passes with version 1.1, to learn the default size of a stack.
struct InitArgumentsOfJdk1 {
  jint version;
  char** properties;
  jint checks_source;
  jint native_stack_size;
  jint java_stack_size;
};

// Or else the next file to be opened would get the number of such a stream, and with it all that is printed there.
// Writing still fails.
void occupy_closed_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

jint create_vm(JavaVM** vm, void** env, const JavaVMInitArgs& arguments) {
  if (!is_supported_jni_version(arguments.version) || arguments.version == JNI_VERSION_1_1) return JNI_EVERSION;
  if (Life found = Life::NotCreated; !life.compare_exchange_strong(found, Life::Booting)) {
    return found == Life::Ended ? JNI_ERR : JNI_EEXIST;
  }
  const JavaFloatModeScope float_mode;
  occupy_closed_standard_streams();
  std::optional<VmOptions> options =
      configure_vm(textual_options(arguments), arguments.ignoreUnrecognized != JNI_FALSE);
  JavaThread* thread = options ? boot_vm(std::move(*options), &the_vm, image::kSteps) : nullptr;
  if (thread == nullptr) life = Life::Ended;
  if (thread == nullptr) return options ? JNI_ERR : JNI_EINVAL;
  thread->leave_running(ThreadState::Native);
  *vm = &the_vm;
  *env = jni_env_of(*thread);
  return JNI_OK;
}

}  // namespace
}  // namespace minispot

JNIEXPORT jint JNI_CreateJavaVM(JavaVM** vm, void** env, void* arguments) {
  return minispot::create_vm(vm, env, *static_cast<JavaVMInitArgs*>(arguments));
}

JNIEXPORT jint JNI_GetCreatedJavaVMs(JavaVM** vms, jsize capacity, jsize* count) {
  bool exists = minispot::life == minispot::Life::Running || minispot::life == minispot::Life::Halted;
  if (exists && capacity > 0) vms[0] = &minispot::the_vm;
  if (count != nullptr) *count = exists ? 1 : 0;
  return JNI_OK;
}

JNIEXPORT jint JNI_GetDefaultJavaVMInitArgs(void* arguments) {
  using namespace minispot;
  jint version = *static_cast<jint*>(arguments);
  if (version != JNI_VERSION_1_1) return is_supported_jni_version(version) ? JNI_OK : JNI_ERR;
  auto& old = *static_cast<InitArgumentsOfJdk1*>(arguments);
  old.version = JNI_VERSION_1_2;
  old.java_stack_size = static_cast<jint>(flags.ThreadStackSize * kKiB + JavaThread::kStackHeadroom);
  return JNI_ERR;
}
