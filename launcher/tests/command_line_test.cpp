#include "launcher/command_line.h"

#include <doctest/doctest.h>

#include <algorithm>

#include "launcher/argument_files.h"
#include "launcher/wildcards.h"
#include "vm/option_parser.h"

using namespace minispot;
using Strings = std::vector<std::string>;

TEST_CASE("the main class ends the options") {
  const LaunchRequest request = read_command_line(
      Strings{"-cp", "-version", "--add-opens", "a/b=c", "-Xss2m", "Main", "-jar", "", "@file", "--", "--help"});
  CHECK(request.mode == LaunchMode::Class);
  CHECK(request.main == "Main");
  CHECK(request.stack_size == 2 << 20);
  CHECK(request.program_arguments == Strings{"-jar", "", "@file", "--", "--help"});
  CHECK(Strings(request.vm_options.begin(), request.vm_options.begin() + 3) ==
        Strings{"--add-opens=a/b=c", "-Xss2m", "-Djava.class.path=-version"});
}

TEST_CASE("a jar replaces the class path, and a module names itself") {
  const LaunchRequest jar = read_command_line(Strings{"-cp", "lib", "-jar", "app.jar", "-Dlate"});
  CHECK(jar.vm_options.front() == "-Djava.class.path=app.jar");
  CHECK(jar.program_arguments == Strings{"-Dlate"});
  const LaunchRequest module = read_command_line(Strings{"--module=app/app.Main", "@kept"});
  CHECK(std::ranges::count(module.vm_options, "-Djdk.module.main=app") == 1);
}

TEST_CASE("a missing value or argument file is an error") {
  CHECK_THROWS_AS(read_command_line(Strings{"-cp"}), OptionError);
  CHECK_THROWS_AS(read_command_line(Strings{"@absent"}), OptionError);
  CHECK_THROWS_AS(read_command_line(Strings{"@launcher"}), OptionError);
}

TEST_CASE("argument files have comments, quotes, escapes and continued lines") {
  CHECK(split_argument_file("# comment\r\n-Da=\"b c\" 'x\\ty' \"\" back\\slash # more\n\"one \\\n   two\" \"open\nz") ==
        Strings{"-Da=b c", "x\ty", "", "back\\slash", "one two", "open", "z"});
}

TEST_CASE("the options in a variable may be quoted") {
  CHECK(split_options(" -Da=\\b  -Dc=\"d e\" -Df='g h'") == Strings{"-Da=\\b", "-Dc=d e", "-Df=g h"});
  CHECK(split_options("-Da=\"it's\" -Db") == Strings{"-Da=it's", "-Db"});
}

TEST_CASE("a wildcard without jars does not become the current folder") {
  CHECK(expand_wildcards("a::launcher/*") == "a::launcher/*");
}

TEST_CASE("an unclosed quote in a variable is an error, and an empty pair is an argument") {
  CHECK_THROWS_AS(split_options("-Da='b c"), OptionError);
  CHECK(split_options("-cp '' x") == Strings{"-cp", "", "x"});
}

TEST_CASE("a program may have any number of arguments, but the VM only so many options") {
  Strings arguments(200'000, "-Dx");
  CHECK_THROWS_AS(read_command_line(arguments), OptionError);
  arguments.front() = "Main";
  CHECK(read_command_line(arguments).program_arguments.size() == arguments.size() - 1);
}
