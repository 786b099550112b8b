// Every bytecode, in the order of their numbers (JVMS 6.5). A name that is a C++ keyword ends in an underscore.
#pragma once

// The length is 0 where it varies. The effect lists the values popped, deepest first, and after ">" the one pushed, in
// the letters of descriptors; it is "*" where that depends on the operands or the stack.
// clang-format off
#define MINISPOT_BYTECODES(BYTECODE) \
  BYTECODE(nop,             1, ">",    0) \
  BYTECODE(aconst_null,     1, ">L",   0) \
  BYTECODE(iconst_m1,       1, ">I",   0) \
  BYTECODE(iconst_0,        1, ">I",   0) \
  BYTECODE(iconst_1,        1, ">I",   0) \
  BYTECODE(iconst_2,        1, ">I",   0) \
  BYTECODE(iconst_3,        1, ">I",   0) \
  BYTECODE(iconst_4,        1, ">I",   0) \
  BYTECODE(iconst_5,        1, ">I",   0) \
  BYTECODE(lconst_0,        1, ">J",   0) \
  BYTECODE(lconst_1,        1, ">J",   0) \
  BYTECODE(fconst_0,        1, ">F",   0) \
  BYTECODE(fconst_1,        1, ">F",   0) \
  BYTECODE(fconst_2,        1, ">F",   0) \
  BYTECODE(dconst_0,        1, ">D",   0) \
  BYTECODE(dconst_1,        1, ">D",   0) \
  BYTECODE(bipush,          2, ">I",   0) \
  BYTECODE(sipush,          3, ">I",   0) \
  BYTECODE(ldc,             2, "*",    kThrows) \
  BYTECODE(ldc_w,           3, "*",    kThrows) \
  BYTECODE(ldc2_w,          3, "*",    kThrows) \
  BYTECODE(iload,           2, ">I",   kLoads) \
  BYTECODE(lload,           2, ">J",   kLoads) \
  BYTECODE(fload,           2, ">F",   kLoads) \
  BYTECODE(dload,           2, ">D",   kLoads) \
  BYTECODE(aload,           2, ">L",   kLoads) \
  BYTECODE(iload_0,         1, ">I",   kLoads) \
  BYTECODE(iload_1,         1, ">I",   kLoads) \
  BYTECODE(iload_2,         1, ">I",   kLoads) \
  BYTECODE(iload_3,         1, ">I",   kLoads) \
  BYTECODE(lload_0,         1, ">J",   kLoads) \
  BYTECODE(lload_1,         1, ">J",   kLoads) \
  BYTECODE(lload_2,         1, ">J",   kLoads) \
  BYTECODE(lload_3,         1, ">J",   kLoads) \
  BYTECODE(fload_0,         1, ">F",   kLoads) \
  BYTECODE(fload_1,         1, ">F",   kLoads) \
  BYTECODE(fload_2,         1, ">F",   kLoads) \
  BYTECODE(fload_3,         1, ">F",   kLoads) \
  BYTECODE(dload_0,         1, ">D",   kLoads) \
  BYTECODE(dload_1,         1, ">D",   kLoads) \
  BYTECODE(dload_2,         1, ">D",   kLoads) \
  BYTECODE(dload_3,         1, ">D",   kLoads) \
  BYTECODE(aload_0,         1, ">L",   kLoads) \
  BYTECODE(aload_1,         1, ">L",   kLoads) \
  BYTECODE(aload_2,         1, ">L",   kLoads) \
  BYTECODE(aload_3,         1, ">L",   kLoads) \
  BYTECODE(iaload,          1, "LI>I", kThrows) \
  BYTECODE(laload,          1, "LI>J", kThrows) \
  BYTECODE(faload,          1, "LI>F", kThrows) \
  BYTECODE(daload,          1, "LI>D", kThrows) \
  BYTECODE(aaload,          1, "LI>L", kThrows) \
  BYTECODE(baload,          1, "LI>I", kThrows) \
  BYTECODE(caload,          1, "LI>I", kThrows) \
  BYTECODE(saload,          1, "LI>I", kThrows) \
  BYTECODE(istore,          2, "I>",   kStores) \
  BYTECODE(lstore,          2, "J>",   kStores) \
  BYTECODE(fstore,          2, "F>",   kStores) \
  BYTECODE(dstore,          2, "D>",   kStores) \
  BYTECODE(astore,          2, "L>",   kStores) \
  BYTECODE(istore_0,        1, "I>",   kStores) \
  BYTECODE(istore_1,        1, "I>",   kStores) \
  BYTECODE(istore_2,        1, "I>",   kStores) \
  BYTECODE(istore_3,        1, "I>",   kStores) \
  BYTECODE(lstore_0,        1, "J>",   kStores) \
  BYTECODE(lstore_1,        1, "J>",   kStores) \
  BYTECODE(lstore_2,        1, "J>",   kStores) \
  BYTECODE(lstore_3,        1, "J>",   kStores) \
  BYTECODE(fstore_0,        1, "F>",   kStores) \
  BYTECODE(fstore_1,        1, "F>",   kStores) \
  BYTECODE(fstore_2,        1, "F>",   kStores) \
  BYTECODE(fstore_3,        1, "F>",   kStores) \
  BYTECODE(dstore_0,        1, "D>",   kStores) \
  BYTECODE(dstore_1,        1, "D>",   kStores) \
  BYTECODE(dstore_2,        1, "D>",   kStores) \
  BYTECODE(dstore_3,        1, "D>",   kStores) \
  BYTECODE(astore_0,        1, "L>",   kStores) \
  BYTECODE(astore_1,        1, "L>",   kStores) \
  BYTECODE(astore_2,        1, "L>",   kStores) \
  BYTECODE(astore_3,        1, "L>",   kStores) \
  BYTECODE(iastore,         1, "LII>", kThrows) \
  BYTECODE(lastore,         1, "LIJ>", kThrows) \
  BYTECODE(fastore,         1, "LIF>", kThrows) \
  BYTECODE(dastore,         1, "LID>", kThrows) \
  BYTECODE(aastore,         1, "LIL>", kThrows) \
  BYTECODE(bastore,         1, "LII>", kThrows) \
  BYTECODE(castore,         1, "LII>", kThrows) \
  BYTECODE(sastore,         1, "LII>", kThrows) \
  BYTECODE(pop,             1, "*",    0) \
  BYTECODE(pop2,            1, "*",    0) \
  BYTECODE(dup,             1, "*",    0) \
  BYTECODE(dup_x1,          1, "*",    0) \
  BYTECODE(dup_x2,          1, "*",    0) \
  BYTECODE(dup2,            1, "*",    0) \
  BYTECODE(dup2_x1,         1, "*",    0) \
  BYTECODE(dup2_x2,         1, "*",    0) \
  BYTECODE(swap,            1, "*",    0) \
  BYTECODE(iadd,            1, "II>I", 0) \
  BYTECODE(ladd,            1, "JJ>J", 0) \
  BYTECODE(fadd,            1, "FF>F", 0) \
  BYTECODE(dadd,            1, "DD>D", 0) \
  BYTECODE(isub,            1, "II>I", 0) \
  BYTECODE(lsub,            1, "JJ>J", 0) \
  BYTECODE(fsub,            1, "FF>F", 0) \
  BYTECODE(dsub,            1, "DD>D", 0) \
  BYTECODE(imul,            1, "II>I", 0) \
  BYTECODE(lmul,            1, "JJ>J", 0) \
  BYTECODE(fmul,            1, "FF>F", 0) \
  BYTECODE(dmul,            1, "DD>D", 0) \
  BYTECODE(idiv,            1, "II>I", kThrows) \
  BYTECODE(ldiv,            1, "JJ>J", kThrows) \
  BYTECODE(fdiv,            1, "FF>F", 0) \
  BYTECODE(ddiv,            1, "DD>D", 0) \
  BYTECODE(irem,            1, "II>I", kThrows) \
  BYTECODE(lrem,            1, "JJ>J", kThrows) \
  BYTECODE(frem,            1, "FF>F", 0) \
  BYTECODE(drem,            1, "DD>D", 0) \
  BYTECODE(ineg,            1, "I>I",  0) \
  BYTECODE(lneg,            1, "J>J",  0) \
  BYTECODE(fneg,            1, "F>F",  0) \
  BYTECODE(dneg,            1, "D>D",  0) \
  BYTECODE(ishl,            1, "II>I", 0) \
  BYTECODE(lshl,            1, "JI>J", 0) \
  BYTECODE(ishr,            1, "II>I", 0) \
  BYTECODE(lshr,            1, "JI>J", 0) \
  BYTECODE(iushr,           1, "II>I", 0) \
  BYTECODE(lushr,           1, "JI>J", 0) \
  BYTECODE(iand,            1, "II>I", 0) \
  BYTECODE(land,            1, "JJ>J", 0) \
  BYTECODE(ior,             1, "II>I", 0) \
  BYTECODE(lor,             1, "JJ>J", 0) \
  BYTECODE(ixor,            1, "II>I", 0) \
  BYTECODE(lxor,            1, "JJ>J", 0) \
  BYTECODE(iinc,            3, ">",    0) \
  BYTECODE(i2l,             1, "I>J",  0) \
  BYTECODE(i2f,             1, "I>F",  0) \
  BYTECODE(i2d,             1, "I>D",  0) \
  BYTECODE(l2i,             1, "J>I",  0) \
  BYTECODE(l2f,             1, "J>F",  0) \
  BYTECODE(l2d,             1, "J>D",  0) \
  BYTECODE(f2i,             1, "F>I",  0) \
  BYTECODE(f2l,             1, "F>J",  0) \
  BYTECODE(f2d,             1, "F>D",  0) \
  BYTECODE(d2i,             1, "D>I",  0) \
  BYTECODE(d2l,             1, "D>J",  0) \
  BYTECODE(d2f,             1, "D>F",  0) \
  BYTECODE(i2b,             1, "I>I",  0) \
  BYTECODE(i2c,             1, "I>I",  0) \
  BYTECODE(i2s,             1, "I>I",  0) \
  BYTECODE(lcmp,            1, "JJ>I", 0) \
  BYTECODE(fcmpl,           1, "FF>I", 0) \
  BYTECODE(fcmpg,           1, "FF>I", 0) \
  BYTECODE(dcmpl,           1, "DD>I", 0) \
  BYTECODE(dcmpg,           1, "DD>I", 0) \
  BYTECODE(ifeq,            3, "I>",   kBranches) \
  BYTECODE(ifne,            3, "I>",   kBranches) \
  BYTECODE(iflt,            3, "I>",   kBranches) \
  BYTECODE(ifge,            3, "I>",   kBranches) \
  BYTECODE(ifgt,            3, "I>",   kBranches) \
  BYTECODE(ifle,            3, "I>",   kBranches) \
  BYTECODE(if_icmpeq,       3, "II>",  kBranches) \
  BYTECODE(if_icmpne,       3, "II>",  kBranches) \
  BYTECODE(if_icmplt,       3, "II>",  kBranches) \
  BYTECODE(if_icmpge,       3, "II>",  kBranches) \
  BYTECODE(if_icmpgt,       3, "II>",  kBranches) \
  BYTECODE(if_icmple,       3, "II>",  kBranches) \
  BYTECODE(if_acmpeq,       3, "LL>",  kBranches) \
  BYTECODE(if_acmpne,       3, "LL>",  kBranches) \
  BYTECODE(goto_,           3, ">",    kBranches | kStops) \
  BYTECODE(jsr,             3, ">L",   kBranches) \
  BYTECODE(ret,             2, ">",    kStops) \
  BYTECODE(tableswitch,     0, "I>",   kSwitches | kStops) \
  BYTECODE(lookupswitch,    0, "I>",   kSwitches | kStops) \
  BYTECODE(ireturn,         1, "I>",   kReturns | kStops) \
  BYTECODE(lreturn,         1, "J>",   kReturns | kStops) \
  BYTECODE(freturn,         1, "F>",   kReturns | kStops) \
  BYTECODE(dreturn,         1, "D>",   kReturns | kStops) \
  BYTECODE(areturn,         1, "L>",   kReturns | kStops) \
  BYTECODE(return_,         1, ">",    kReturns | kStops) \
  BYTECODE(getstatic,       3, "*",    kThrows) \
  BYTECODE(putstatic,       3, "*",    kThrows) \
  BYTECODE(getfield,        3, "*",    kThrows) \
  BYTECODE(putfield,        3, "*",    kThrows) \
  BYTECODE(invokevirtual,   3, "*",    kInvokes | kThrows) \
  BYTECODE(invokespecial,   3, "*",    kInvokes | kThrows) \
  BYTECODE(invokestatic,    3, "*",    kInvokes | kThrows) \
  BYTECODE(invokeinterface, 5, "*",    kInvokes | kThrows) \
  BYTECODE(invokedynamic,   5, "*",    kInvokes | kThrows) \
  BYTECODE(new_,            3, ">L",   kThrows) \
  BYTECODE(newarray,        2, "I>L",  kThrows) \
  BYTECODE(anewarray,       3, "I>L",  kThrows) \
  BYTECODE(arraylength,     1, "L>I",  kThrows) \
  BYTECODE(athrow,          1, "L>",   kThrows | kStops) \
  BYTECODE(checkcast,       3, "L>L",  kThrows) \
  BYTECODE(instanceof,      3, "L>I",  kThrows) \
  BYTECODE(monitorenter,    1, "L>",   kThrows) \
  BYTECODE(monitorexit,     1, "L>",   kThrows) \
  BYTECODE(wide,            0, "*",    0) \
  BYTECODE(multianewarray,  4, "*",    kThrows) \
  BYTECODE(ifnull,          3, "L>",   kBranches) \
  BYTECODE(ifnonnull,       3, "L>",   kBranches) \
  BYTECODE(goto_w,          5, ">",    kBranches | kStops) \
  BYTECODE(jsr_w,           5, ">L",   kBranches)
// clang-format on
