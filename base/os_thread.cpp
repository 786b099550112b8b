#include "base/os_thread.h"

#include <pthread.h>
#include <sys/mman.h>

#include <memory>

#include "base/machine.h"
#include "base/signal_handlers.h"

namespace minispot {
namespace {

struct OsThreadStart {
  std::string name;
  std::function<void()> body;
};

void* run_os_thread(void* argument) {
  const std::unique_ptr<OsThreadStart> start(static_cast<OsThreadStart*>(argument));
  prepare_thread_for_signals();
  name_os_thread(start->name);
  start->body();
  restore_thread_signals();
  return nullptr;
}

// A program may start threads until it is refused one. The VM then still needs memory to go on.
bool leaves_spare_memory(size_t stack_size) {
  constexpr size_t kSpare = 32 * kMiB;
  static const bool is_limited = address_space_limit() != SIZE_MAX || data_limit() != SIZE_MAX;
  if (!is_limited) return true;
  const size_t size = stack_size + kSpare;
  void* trial = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return trial != MAP_FAILED && munmap(trial, size) == 0;
}

}  // namespace

bool start_os_thread(std::string name, std::function<void()> body, size_t stack_size) {
  constexpr size_t kGuardSize = 64 * kKiB;
  if (!leaves_spare_memory(stack_size)) return false;
  auto* start = new OsThreadStart{std::move(name), std::move(body)};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, stack_size);
  pthread_attr_setguardsize(&attributes, kGuardSize);
  pthread_t id{};
  const bool is_started = pthread_create(&id, &attributes, run_os_thread, start) == 0;
  pthread_attr_destroy(&attributes);
  if (!is_started) delete start;
  return is_started;
}

void name_os_thread(const std::string& name) {
  constexpr size_t kLongestName = 15;
  pthread_setname_np(pthread_self(), name.substr(0, kLongestName).c_str());
}

}  // namespace minispot
