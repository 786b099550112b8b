// Reads the file of -XX:CompilerDirectivesFile (JEP 165). Its JSON may have comments, bare keys and trailing commas.
//
//     [{ match: ["app/Parser.*", "app/Lexer.next"],
//        inline: "-java/util/*.*",
//        c2: { Exclude: true } }]
//
// A compilation follows the first directive that matches its method and has something for its compiler.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/compile_commands.h"

namespace minispot {

// Returns what is wrong with the text, and on which line, if anything.
std::string read_directives(std::string_view json, std::vector<Directive>& directives);

}  // namespace minispot
