// The diagnostic commands that concern flags and logs, and all else that tools ask about the options.
#pragma once

#include "tooling/launch.h"

namespace minispot {

// Once `vm_options()` has them.
Launch launch_facts();

}  // namespace minispot
