// The syntax of the files that `@file` names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace minispot {

// White space separates arguments, and `#` starts a comment. Quotes last until their partner or the end of the line.
// Only within them does a backslash escape: \n, \r, \t, \f, any other character, or a line break with the white space
// after it.
std::vector<std::string> split_argument_file(std::string_view text);

}  // namespace minispot
