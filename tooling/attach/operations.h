// What tools can ask for on the attach socket.
#pragma once

#include <string>

#include "tooling/attach/request.h"

namespace minispot {

class JavaThread;

// With its line of status. Nothing that goes wrong leaves this function.
std::string answer_attach_request(JavaThread& thread, const AttachRequest& request);

}  // namespace minispot
