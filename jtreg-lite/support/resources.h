// Files that the build puts into the program; see cmake/jtreg_lite.cmake.
#pragma once

#include <string_view>

namespace minispot::jtreg {

extern const std::string_view kCompileServerSource;  // java/CompileServer.java
extern const std::string_view kMainActionSource;     // tree/MainAction.java
extern const std::string_view kTestNgActionSource;   // tree/TestNgAction.java
extern const std::string_view kJUnitActionSource;    // tree/JUnitAction.java
extern const std::string_view kFuzzHarness;          // fuzz/Harness.java
extern const std::string_view kFuzzGrammar;          // fuzz/grammar.txt

}  // namespace minispot::jtreg
