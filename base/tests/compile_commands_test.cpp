#include "base/compile_commands.h"

#include <doctest/doctest.h>

using namespace minispot;

namespace {

constexpr MethodName kIndexOf{"java/lang/String", "indexOf", "(II)I"};

bool excludes_index_of(std::string_view command) {
  CompileCommands commands;
  REQUIRE_FALSE(commands.add(command));
  return !commands.may_compile(kIndexOf);
}

}  // namespace

TEST_CASE("a compile command has several spellings") {
  for (const char* command :
       {"exclude,java.lang.String::indexOf", "exclude,java/lang/String.indexOf",
        "exclude java/lang/String indexOf (II)I", "Exclude,*String::index*", "exclude,*lang*::*", "exclude,*.*",
        "exclude,*::indexOf,true", "option,*::indexOf,Exclude,true", "compileonly,Other::*"}) {
    CHECK_MESSAGE(excludes_index_of(command), command);
  }
  for (const char* command : {"exclude,String::indexOf", "exclude,*::indexOf(I)I", "Quiet", "log,*::*",
                              "exclude,*::indexOf,false", "compileonly,*::indexOf"}) {
    CHECK_MESSAGE(!excludes_index_of(command), command);
  }
}

TEST_CASE("an excluded method is inlined only on request") {
  CompileCommands commands;
  commands.add("exclude,*::indexOf");
  CHECK(commands.must_not_inline(kIndexOf));
  commands.add("inline,*::indexOf");
  CHECK_FALSE(commands.must_not_inline(kIndexOf));
}

TEST_CASE("a bad compile command is refused") {
  for (const char* command : {"exclude", "explode,A::b", "exclude,A*B::c", "exclude,A::"}) {
    CHECK_MESSAGE(CompileCommands().add(command), command);
  }
}
