// Starts the VM and the class library, and ends them.
#pragma once

#include <jni.h>

#include <atomic>

#include "vm/options.h"

namespace minispot {

class JavaThread;
class Object;

// A process gets one attempt, since the VM's memory is at fixed addresses.
// A halted VM has ended too, but exists until the process has.
enum class Life : uint8_t { NotCreated, Booting, Running, Ended, Halted };
extern std::atomic<Life> life;

// Makes the calling thread the main Java thread, and returns it Running, with the library ready to load an application.
// On failure it prints why, and gives null. Once in a process.
JavaThread* boot_vm(VmOptions options, JavaVM* vm);

const VmOptions& vm_options();
// The group of the main thread, which attached threads join unless they name another.
Object* main_thread_group();

// Waits for all threads but the daemons, runs the shutdown hooks, and stops the daemons for good.
void shut_down_vm(JavaThread& thread);

// Is called with the status when Java code ends the process. Set by the embedder's "exit" option.
extern void (*embedder_exit_hook)(jint status);

}  // namespace minispot
