// Java threads whose body is the VM's.
#pragma once

#include <string_view>

#include "runtime/threads/threads.h"

namespace minispot {

// Starts a daemon in the system thread group.
void start_service_thread(JavaThread& thread, std::string_view name, ThreadBody body);

}  // namespace minispot
