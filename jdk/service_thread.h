// Java threads whose body is the VM's.
#pragma once

#include <string_view>

#include "runtime/threads/threads.h"

namespace minispot {

// Does what Thread.start would, for a thread that the VM starts or attaches.
void add_to_group(JavaThread& thread, Object* thread_object);

// Starts a daemon in the system thread group.
void start_service_thread(JavaThread& thread, std::string_view name, ThreadBody body);

}  // namespace minispot
