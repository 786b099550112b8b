#include "classfile/flow.h"

#include "classfile/code_structure.h"
#include "classfile/subroutines.h"
#include "classfile/tests/test_classes.h"

namespace minispot::test {
namespace {

using enum Bytecode;

// The names of the instructions that run from `bci` on, if no conditional branch is taken.
std::string trace(const CodeInfo& code, int bci = 0) {
  std::string names;
  for (BytecodeCursor at(code.bytecode(), bci); !at.done();) {
    if (at.general_op() == goto_) {
      at = BytecodeCursor(code.bytecode(), at.branch_target());
      continue;
    }
    names += name_of(at.op());
    if (!falls_through(at.op())) break;
    names += ' ';
    at.advance();
  }
  return names;
}

CodeInfo inlined(Arena& arena, CodeInfo code) {
  inline_subroutines(code, [&](size_t size) { return arena.allocate(size); });
  REQUIRE(CodeStructure(code).is_sound());
  return code;
}

// clang-format off
TEST_CASE("nested loops are found, with the locals that each writes") {
  Arena arena;
  const CodeInfo code = assemble(arena, {
      /*  0 */ iload_0, ifeq, 0, 19,
      /*  4 */ iinc, 1, 1, iload_1, ifne, -1, -4,
      /* 11 */ lconst_0, lstore_2, nop, nop, nop, nop, goto_, -1, -17,
      /* 20 */ return_});
  const MethodFlow flow(arena, code);
  const FlowBlock& outer = flow.block_at(0);
  const FlowBlock& inner = flow.block_at(4);
  CHECK(inner.outer_loop == &outer);
  CHECK(inner.loop_depth == 2);
  CHECK(flow.block_at(11).loop == &outer);
  CHECK(flow.ordered().back()->start == 20);
  CHECK_FALSE(inner.locals_written_in_loop.contains(3));
  CHECK(outer.locals_written_in_loop.contains(1));
  CHECK(outer.locals_written_in_loop.contains(3));
  CHECK_FALSE(outer.locals_written_in_loop.contains(0));

  // From inside, the inner header comes first and heads both cycles.
  const MethodFlow from_inner(arena, code, 4);
  CHECK(from_inner.entry().start == 4);
  CHECK(from_inner.block_at(0).loop == &from_inner.entry());
}

TEST_CASE("a cycle with two entrances is irreducible") {
  Arena arena;
  const CodeInfo code = assemble(arena, {
      /* 0 */ iload_0, ifeq, 0, 6,
      /* 4 */ iinc, 0, 1,
      /* 7 */ iload_0, ifne, -1, -4, return_});
  CHECK(MethodFlow(arena, code).has_irreducible_loops());
}

TEST_CASE("a handler keeps a local alive only up to the last instruction that can throw") {
  Arena arena;
  const CodeInfo code = assemble(arena, {
      /* 0 */ aload_0, arraylength, istore_2,
      /* 3 */ return_,
      /* 4 */ pop, iload_1, ireturn}, {{0, 3, 4, 0}});
  const MethodFlow flow(arena, code);
  const LocalLiveness liveness(arena, flow);
  CHECK(liveness.live_at(1).contains(1));
  CHECK_FALSE(liveness.live_at(1).contains(0));
  CHECK(liveness.live_at(2).empty());
}

TEST_CASE("a frame's shape follows shuffles, and forgets a local that differs between paths") {
  Arena arena;
  const ClassFile& object = *parse(arena, jdk_class("java/lang/Object")).file;
  MethodInfo method = method_named(object, "equals");  // Its two locals start as references.
  method.code = assemble(arena, {
      /* 0 */ aload_0, ifnull, 0, 5,
      /* 4 */ iconst_0, istore_1,
      /* 6 */ lconst_0, aload_0, dup_x2, areturn});
  const FrameShapes shapes(arena, object.pool, method);
  REQUIRE(shapes.is_consistent());
  using enum BasicType;
  CHECK(std::ranges::equal(shapes.before(9).locals, std::vector{Reference, Void, Void, Void}));
  CHECK(std::ranges::equal(shapes.before(9).stack, std::vector{Reference, Long, Void, Reference}));

  method.code = assemble(arena, {pop, return_});
  CHECK_FALSE(FrameShapes(arena, object.pool, method).is_consistent());
}

TEST_CASE("each call of a subroutine gets its own copy, and so does a handler's") {
  Arena arena;
  const CodeInfo code = inlined(arena, assemble(arena, {
      /*  0 */ aload_0, arraylength, istore_1,
      /*  3 */ jsr, 0, 10, return_,
      /*  7 */ astore_1, jsr, 0, 5, aload_1, athrow,
      /* 13 */ astore_2, iinc, 3, 1, ret, 2}, {{0, 3, 7, 0}}));
  CHECK(trace(code) == "aload_0 arraylength istore_1 aconst_null astore_2 iinc return");
  REQUIRE(code.handler_count == 1);
  CHECK(trace(code, code.handlers()[0].handler) == "astore_1 aconst_null astore_2 iinc aload_1 athrow");
  CHECK(code.original_bcis[code.handlers()[0].handler] == 7);
}

TEST_CASE("a ret may leave two subroutines") {
  Arena arena;
  const CodeInfo code = inlined(arena, assemble(arena, {
      /* 0 */ jsr, 0, 4, return_,
      /* 4 */ astore_1, jsr, 0, 4, athrow,
      /* 9 */ astore_2, ret, 1}));
  CHECK(trace(code) == "aconst_null astore_1 aconst_null astore_2 return");
}

TEST_CASE("a subroutine that jumps back into its caller's loop is copied once") {
  Arena arena;
  const CodeInfo code = inlined(arena, assemble(arena, {
      /* 0 */ jsr, 0, 4, return_,
      /* 4 */ astore_1, iload_0, ifeq, -1, -6, ret, 1}));
  CHECK(trace(code) == "aconst_null astore_1 iload_0 ifeq return");
  CHECK(MethodFlow(arena, code).entry().is_loop_header);
}

TEST_CASE("a recursive subroutine is left for the verifier") {
  Arena arena;
  CHECK(inlined(arena, assemble(arena, {jsr, 0, 4, return_, astore_1, jsr, -1, -1, ret, 1})).original_bcis == nullptr);
}

TEST_CASE("malformed instructions are found") {
  Arena arena;
  auto is_sound = [&](std::initializer_list<CodeByte> code) { return CodeStructure(assemble(arena, code)).is_sound(); };
  CHECK(is_sound({return_}));
  CHECK_FALSE(is_sound({sipush, 0}));
  CHECK_FALSE(is_sound({wide, iload_0, 0, 0}));
  CHECK_FALSE(is_sound({tableswitch, 0, 0, 0, 0, 0, 0, 0, -128, 0, 0, 0, 127, -1, -1, -1}));
  CHECK_FALSE(is_sound({goto_, 0, 1}));
  CHECK_FALSE(is_sound({lload_3, return_}));
}
// clang-format on

}  // namespace
}  // namespace minispot::test
