#include "explain/text_log.h"

#include <doctest/doctest.h>

using namespace minispot;

namespace {

constexpr MethodName kTest{"Demo", "test", "()V", 23};
constexpr MethodName kConstructor{"p/Point", "<init>", "()V", 15};
constexpr MethodName kObjectConstructor{"java/lang/Object", "<init>", "()V", 1};
constexpr CompileIdentity kCompilation{.id = 13, .tier = 4, .method = kTest};

std::string text_of(const Flags& settings, const CompileCommands& commands, FunctionRef<void()> report_events) {
  std::string text;
  TextLog log(settings, commands, [&](std::string_view part) { text += part; });
  add_listener(log, log.interests());
  report_events();
  remove_listener(log);
  return text;
}

}  // namespace

TEST_CASE("inlining is shown as a tree in HotSpot's columns, whatever the order of the decisions") {
  constexpr size_t kTimeColumn = 7;
  const std::string text = text_of({.PrintInlining = true}, {}, [] {
    const CodePosition late[] = {{kTest, 20}};
    const CodePosition nested[] = {{kTest, 11}, {kConstructor, 1}};
    report(CompileStarted{kCompilation, true});
    report(InlineDecided{std::span(nested).first(1), kConstructor, true, "inline (hot)"});
    report(InlineDecided{late, kConstructor, false, "never executed"});
    report(InlineDecided{nested, kObjectConstructor, true, "inline (hot)"});
    report(CompileFinished{});
  });
  CHECK(text.substr(kTimeColumn) ==
        "   13    b  4       Demo::test (23 bytes)\n"
        "                              @ 11   p.Point::<init> (15 bytes)   inline (hot)\n"
        "                                @ 1   java.lang.Object::<init> (1 bytes)   inline (hot)\n"
        "                              @ 20   p.Point::<init> (15 bytes)   never executed\n");
}

TEST_CASE("a compile command turns a log on for one method, and no other text is made") {
  CompileCommands commands;
  commands.add("print,Demo::test");
  int listings_made = 0;
  const std::string text = text_of({}, commands, [&] {
    for (const MethodName& method : {kTest, kConstructor}) {
      report(CompileStarted{{.id = 1, .tier = 1, .method = method}});
      report(CodeEmitted{[&] { return std::to_string(++listings_made); }});
      report(CompileFinished{});
    }
  });
  CHECK(text == "\n---- Assembly of Demo::test (C1, tier 1, id 1) ----\n1\n");
  CHECK(listings_made == 1);
}

TEST_CASE("a deoptimization shows its frames, and each object on one line") {
  const std::string text = text_of({.TraceDeoptimization = true}, {}, [] {
    const NamedValue locals[] = {{"local 0", "#1"}};
    const NamedValue fields[] = {{"x", "3"}, {"next", "null"}};
    const RebuiltFrame frames[] = {{{kTest, 5, 40}, locals}};
    const RematerializedObject objects[] = {{1, "p/Point", fields, 2}};
    report(Deoptimized{kCompilation, "unstable_if", frames, objects});
  });
  CHECK(text ==
        "Deoptimized Demo::test (C2, tier 4, id 13): unstable_if\n"
        "    frame Demo::test @ 5 (line 40) {local 0=#1}\n"
        "    rematerialized #1 p.Point {x=3, next=null}, relocked 2x\n");
}
