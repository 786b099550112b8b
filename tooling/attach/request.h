// What a tool sends on the attach socket: texts that each end in a NUL. The answer is a line with a status, and text.
//
//     1 | operation | argument | argument | argument
//     2 | the size of the rest | operation | any number of arguments          (JDK 24 and later)
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace minispot {

class JavaThread;

struct AttachRequest {
  enum class State : uint8_t { Incomplete, Complete, Malformed, OfUnknownVersion };

  // Empty if it was not given.
  std::string argument(size_t index) const { return index < arguments.size() ? arguments[index] : ""; }

  State state = State::Incomplete;
  std::string operation = {};
  std::vector<std::string> arguments = {};
};

// Of the bytes that have arrived so far. There is a size beyond which none is Incomplete.
AttachRequest parse_attach_request(std::string_view bytes);
// With its line of status. Nothing that goes wrong leaves this function.
std::string answer_attach_request(JavaThread& thread, const AttachRequest& request);

}  // namespace minispot
