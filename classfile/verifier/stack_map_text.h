// A StackMapTable as it stands in the file, for the message of a VerifyError. Who generates bytecode needs to see it.
#pragma once

#include <string>

#include "classfile/bytes.h"

namespace minispot::verifier {

// A line for each of its first frames, as far as it can be read.
std::string describe_stack_map(ByteSpan attribute);

}  // namespace minispot::verifier
