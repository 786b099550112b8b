// Starts the VM on a new thread, whose stack has the size that was asked for, and runs the program through JNI.
// The library's LauncherHelper finds the main class, and prints the usual messages if it cannot.
#include "launcher/launcher.h"

#include <jni.h>
#include <pthread.h>

#include "base/print.h"
#include "jdk/release/release.h"
#include "launcher/command_line.h"
#include "runtime/threads/java_thread.h"
#include "vm/flag_parser.h"
#include "vm/home/own_home.h"
#include "vm/option_parser.h"
#include "vm/options.h"

namespace minispot {
namespace {

using Action = LaunchRequest::Action;

constexpr const char* kHelper = "sun/launcher/LauncherHelper";

// Leaves the launch while a Java exception is pending. Detaching the thread prints it.
struct LaunchFailed {};

class Launch {
 public:
  Launch(JNIEnv& jni, const LaunchRequest& request) : jni_(jni), request_(request) {}

  // Returns the exit code.
  int run() {
    if (request_.shown_settings) show_settings();
    if (request_.action == Action::Version || request_.shows_version) show_version();
    switch (request_.action) {
      case Action::ListModules: call_void(kHelper, "listModules", "()V"); break;
      case Action::DescribeModule:
        call_void(kHelper, "describeModule", "(Ljava/lang/String;)V", java_string(request_.described_module));
        break;
      case Action::LoadOnly:
      case Action::Run:
        if (request_.mode != LaunchMode::None) return run_main();
        print_to(stderr, "{}", usage());
        return EXIT_FAILURE;
      default: break;
    }
    return EXIT_SUCCESS;
  }

 private:
  void check() {
    if (jni_.ExceptionCheck() == JNI_TRUE) throw LaunchFailed{};
  }

  template <typename Result>
  Result checked(Result result) {
    check();
    return result;
  }

  template <typename... Args>
  void call_void(jclass holder, const char* name, const char* descriptor, Args... arguments) {
    jni_.CallStaticVoidMethod(holder, checked(jni_.GetStaticMethodID(holder, name, descriptor)), arguments...);
    check();
  }

  template <typename... Args>
  void call_void(const char* holder, const char* name, const char* descriptor, Args... arguments) {
    call_void(checked(jni_.FindClass(holder)), name, descriptor, arguments...);
  }

  template <typename... Args>
  jobject call_helper(const char* name, const char* descriptor, Args... arguments) {
    if (helper_ == nullptr) helper_ = checked(jni_.FindClass(kHelper));
    jmethodID method = checked(jni_.GetStaticMethodID(helper_, name, descriptor));
    return checked(jni_.CallStaticObjectMethod(helper_, method, arguments...));
  }

  // `text` is in the platform's encoding.
  jobject java_string(const std::string& text) {
    const auto length = static_cast<jsize>(text.size());
    jbyteArray bytes = checked(jni_.NewByteArray(length));
    jni_.SetByteArrayRegion(bytes, 0, length, reinterpret_cast<const jbyte*>(text.data()));
    jobject string = call_helper("makePlatformString", "(Z[B)Ljava/lang/String;", JNI_TRUE, bytes);
    jni_.DeleteLocalRef(bytes);
    return string;
  }

  jobjectArray java_strings(const std::vector<std::string>& texts) {
    const auto count = static_cast<jsize>(texts.size());
    jobjectArray array = checked(jni_.NewObjectArray(count, checked(jni_.FindClass("java/lang/String")), nullptr));
    for (jsize i = 0; i < count; i++) {
      jobject string = java_string(texts[i]);
      jni_.SetObjectArrayElement(array, i, string);
      jni_.DeleteLocalRef(string);
    }
    return array;
  }

  void show_version() {
    const jboolean on_error = request_.stream == Stream::Error ? JNI_TRUE : JNI_FALSE;
    call_void("java/lang/VersionProps", request_.shows_version ? release().version_banner : "print", "(Z)V", on_error);
  }

  void show_settings() {
    const std::string& category = *request_.shown_settings;
    jobject option = java_string(category.empty() ? "-XshowSettings" : "-XshowSettings:" + category);
    call_void(kHelper, "showSettings", "(ZLjava/lang/String;JJJ)V", JNI_TRUE, option,
              static_cast<jlong>(flags.InitialHeapSize), static_cast<jlong>(flags.MaxHeapSize),
              static_cast<jlong>(request_.stack_size));
  }

  struct MainForm {
    bool is_static = true;
    bool takes_arguments = true;
  };

  MainForm form_of_main() {
    constexpr jint kWithoutArguments = 1;
    constexpr jint kOfInstance = 2;
    const auto flag = [&](const char* name) {
      return jni_.GetStaticBooleanField(helper_, checked(jni_.GetStaticFieldID(helper_, name, "Z"))) != JNI_FALSE;
    };
    if (release().main_report == MainReport::None) return {};
    if (release().main_report == MainReport::AsFields) return {flag("isStaticMain"), !flag("noArgMain")};
    const jint type =
        checked(jni_.CallStaticIntMethod(helper_, checked(jni_.GetStaticMethodID(helper_, "getMainType", "()I"))));
    return {(type & kOfInstance) == 0, (type & kWithoutArguments) == 0};
  }

  void call_main(jclass main_class) {
    const MainForm form = form_of_main();
    const char* descriptor = form.takes_arguments ? "([Ljava/lang/String;)V" : "()V";
    jobjectArray arguments = java_strings(request_.program_arguments);
    if (form.is_static) return call_void(main_class, "main", descriptor, arguments);
    jobject instance = checked(jni_.NewObject(main_class, checked(jni_.GetMethodID(main_class, "<init>", "()V"))));
    jni_.CallVoidMethod(instance, checked(jni_.GetMethodID(main_class, "main", descriptor)), arguments);
    check();
  }

  int run_main() {
    auto* main_class =
        static_cast<jclass>(call_helper("checkAndLoadMain", "(ZILjava/lang/String;)Ljava/lang/Class;", JNI_TRUE,
                                        static_cast<jint>(request_.mode), java_string(request_.main)));
    if (request_.action == Action::Run) call_main(main_class);
    return EXIT_SUCCESS;
  }

  JNIEnv& jni_;
  const LaunchRequest& request_;
  jclass helper_ = nullptr;
};

int run_in_new_vm(LaunchRequest& request) {
  std::vector<JavaVMOption> options;
  for (std::string& option : request.vm_options) options.push_back({option.data(), nullptr});
  JavaVMInitArgs arguments{JNI_VERSION_10, static_cast<jint>(options.size()), options.data(), JNI_FALSE};
  JavaVM* vm = nullptr;
  JNIEnv* jni = nullptr;
  // The VM has said why, if it fails.
  if (JNI_CreateJavaVM(&vm, reinterpret_cast<void**>(&jni), &arguments) != JNI_OK) return EXIT_FAILURE;

  int exit_code = EXIT_FAILURE;
  try {
    exit_code = Launch(*jni, request).run();
  } catch (const LaunchFailed&) {
    // The thread's handler for uncaught exceptions gets it next.
  }
  vm->DetachCurrentThread();
  vm->DestroyJavaVM();
  return exit_code;
}

int run_on_main_thread(LaunchRequest& request) {
  auto body = [](void* argument) {
    return reinterpret_cast<void*>(intptr_t{run_in_new_vm(*static_cast<LaunchRequest*>(argument))});
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, align_up(request.stack_size, kPageSize) + JavaThread::kStackHeadroom);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, body, &request);
  pthread_attr_destroy(&attributes);
  if (error != 0) return run_in_new_vm(request);  // The process's first thread will do, with the stack that it has.
  void* exit_code = nullptr;
  pthread_join(thread, &exit_code);
  return static_cast<int>(reinterpret_cast<intptr_t>(exit_code));
}

void print_home() {
  const std::string home = own_home_for(use_chosen_jdk(), HomeCheck::EveryFile);
  if (home.empty()) throw OptionError{describe_lack_of_home()};
  print_to(stdout, "{}\n", home);
}

int run(std::span<const std::string> arguments) {
  LaunchRequest request = read_command_line(arguments);
  std::FILE* stream = request.stream == Stream::Error ? stderr : stdout;
  switch (request.action) {
    case Action::Help: print_to(stream, "{}", usage()); return EXIT_SUCCESS;
    case Action::FlagHelp: print_to(stream, "{}", describe_flags()); return EXIT_SUCCESS;
    case Action::FullVersion: print_to(stream, "minispot {}\n", MINISPOT_VERSION); return EXIT_SUCCESS;
    case Action::PrintHome: print_home(); return EXIT_SUCCESS;
    default: return run_on_main_thread(request);
  }
}

}  // namespace
}  // namespace minispot

int minispot_main(int argc, char** argv) {
  try {
    return minispot::run(std::vector<std::string>(argv + std::min(argc, 1), argv + argc));
  } catch (const minispot::OptionError& error) {
    minispot::print_to(stderr, "Error: {}\n", error.message);
    return EXIT_FAILURE;
  }
}
