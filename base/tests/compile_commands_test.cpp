#include "base/compile_commands.h"

#include <doctest/doctest.h>

using namespace minispot;

namespace {

constexpr MethodName kIndexOf{"java/lang/String", "indexOf", "(II)I"};

// Quiet, so that only a mistake has output.
CompileCommands commands_of(std::initializer_list<const char*> lines) {
  CompileCommands commands;
  commands.add("quiet");
  for (const char* line : lines) REQUIRE(commands.add(line) == "");
  return commands;
}

bool compiles_index_of_by(std::string_view list) {
  CompileCommands commands = commands_of({});
  REQUIRE(commands.add_compile_only(list) == "");
  return commands.may_compile(kIndexOf);
}

}  // namespace

TEST_CASE("a compile command has several spellings") {
  for (const char* command :
       {"exclude,java.lang.String::indexOf", "exclude,java/lang/String.indexOf",
        "exclude java/lang/String indexOf (II)I", "exclude,java/lang/String,indexOf(II),TRUE",
        "Exclude,*String::index*", "exclude,*lang*::*", "exclude,*.*", "exclude,*::indexOf,true",
        "option,*::indexOf,Exclude,true", "option,*::indexOf,intx,MaxNodeLimit,5,Vectorize,bool,exclude,true",
        "compileonly,Other::*"}) {
    CHECK_MESSAGE(!commands_of({command}).may_compile(kIndexOf), command);
  }
  for (const char* command :
       {"exclude,String::indexOf", "exclude,*::indexOf(I)I", "Quiet", "log,*::*", "break,*::<init>",
        "exclude,*::indexOf,false", "compileonly,*::indexOf", "CompileThresholdScaling,*.*,0.5",
        "option,*::*,ccstrlist,DisableIntrinsic,_bitCount_i,_hashCode", "ControlIntrinsic,*::*,+_dabs,-_fabs"}) {
    CHECK_MESSAGE(commands_of({command}).may_compile(kIndexOf), command);
  }
}

TEST_CASE("the last compile command that matches counts") {
  CHECK(commands_of({"exclude,*::*", "exclude,*::indexOf,false"}).may_compile(kIndexOf));
  CHECK_FALSE(commands_of({"exclude,*::indexOf,false", "exclude,*::*"}).may_compile(kIndexOf));
}

TEST_CASE("CompileOnly may leave out the class or the method") {
  for (const char* list : {".indexOf", "A.b,.indexOf", "::indexOf", "java/lang/String", "java/lang/String.indexOf",
                           "A::b,java.lang.String", "java.lang.String::indexOf", "java/lang/String::indexOf", ""}) {
    CHECK_MESSAGE(compiles_index_of_by(list), list);
  }
  for (const char* list : {".index", "::length", "String", "java/lang/String.length"}) {
    CHECK_MESSAGE(!compiles_index_of_by(list), list);
  }
}

TEST_CASE("an excluded method is inlined only on request, and one that compileonly leaves out always may be") {
  CHECK(commands_of({"exclude,*::indexOf"}).must_not_inline(kIndexOf));
  CHECK_FALSE(commands_of({"exclude,*::indexOf", "inline,*::indexOf"}).must_not_inline(kIndexOf));
  CHECK_FALSE(commands_of({"compileonly,Other::*"}).must_not_inline(kIndexOf));
}

TEST_CASE("a bad compile command is reported, and has no effect") {
  for (const char* command : {"exclude", "explode,*::*", "exclude,j*g::*", "exclude,*::", "exclude,*::*,maybe",
                              "MaxNodeLimit,*::*", "option,*::*,MaxNodeLimit", "option,*::*,intx,exclude,1"}) {
    CompileCommands commands;
    CHECK_MESSAGE(commands.add(command).starts_with("CompileCommand: An error occurred"), command);
    CHECK(commands.may_compile(kIndexOf));
  }
}
