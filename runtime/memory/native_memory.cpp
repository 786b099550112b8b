#include "runtime/memory/native_memory.h"

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>

#include "runtime/memory/allocation.h"
#include "runtime/threads/java_thread.h"
#include "runtime/threads/safepoint.h"

namespace minispot {
namespace {

thread_local bool was_refused_memory = false;
std::terminate_handler usual_terminate = nullptr;

[[noreturn]] void exit_without_native_memory() {
  std::fputs("minispot: the system refuses the memory that the VM needs to go on; see `ulimit -v` and `ulimit -d`\n",
             stderr);
  std::_Exit(EXIT_FAILURE);
}

void on_refusal() {
  was_refused_memory = true;
  if (is_world_stopped()) exit_without_native_memory();
  JavaThread* thread = JavaThread::current();
  if (thread != nullptr && thread->state == ThreadState::Running) throw_out_of_native_memory(*thread);
  throw std::bad_alloc();
}

void on_terminate() {
  if (was_refused_memory) exit_without_native_memory();
  usual_terminate();
}

}  // namespace

void handle_lack_of_native_memory() {
  std::set_new_handler(on_refusal);
  usual_terminate = std::set_terminate(on_terminate);
}

}  // namespace minispot
