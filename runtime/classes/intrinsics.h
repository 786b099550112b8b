// Library methods that some tier replaces with code of its own. Each tier handles the ones that it likes, and calls
// the rest. Only the boot loader's classes have intrinsics.
#pragma once

#include <array>
#include <climits>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/basic_type.h"

namespace minispot {

struct Class;
struct Method;

// An empty descriptor matches every overload, which a user tells apart by Method::signature, and a name may end in a
// star. Keep the rows of one class together. After the descriptor come the last members of IntrinsicRow.
// clang-format off
#define MINISPOT_INTRINSICS(INTRINSIC) \
  INTRINSIC(ObjectInit, "java/lang/Object", "<init>", "") \
  INTRINSIC(ObjectGetClass, "java/lang/Object", "getClass", "") \
  INTRINSIC(ObjectHashCode, "java/lang/Object", "hashCode", "") \
  INTRINSIC(ObjectClone, "java/lang/Object", "clone", "") \
  INTRINSIC(ArrayCopy, "java/lang/System", "arraycopy", "") \
  INTRINSIC(IdentityHashCode, "java/lang/System", "identityHashCode", "") \
  INTRINSIC(CurrentThread, "java/lang/Thread", "currentThread", "") \
  INTRINSIC(CurrentCarrierThread, "java/lang/Thread", "currentCarrierThread", "", .since = 21) \
  INTRINSIC(SetCurrentThread, "java/lang/Thread", "setCurrentThread", "", .since = 21) \
  INTRINSIC(ScopedValueCache, "java/lang/Thread", "scopedValueCache", "", .since = 21) \
  INTRINSIC(SetScopedValueCache, "java/lang/Thread", "setScopedValueCache", "", .since = 21) \
  INTRINSIC(MaterializeBindings, "java/lang/Thread", "ensureMaterializedForStackWalk", "", .since = 21) \
  INTRINSIC(ThreadRunWith, "java/lang/Thread", "runWith", "", .since = 21) \
  INTRINSIC(OnSpinWait, "java/lang/Thread", "onSpinWait", "") \
  INTRINSIC(CarrierRunWith, "java/lang/ScopedValue$Carrier", "runWith", "", .since = 21) \
  INTRINSIC(NotifyJvmti, "java/lang/VirtualThread", "notifyJvmti*", "", .since = 21) \
  INTRINSIC(NotifyThreadStart, "java/lang/VirtualThread", "notifyJvmtiStart", "", .since = 21) \
  INTRINSIC(NotifyThreadEnd, "java/lang/VirtualThread", "notifyJvmtiEnd", "", .since = 21) \
  INTRINSIC(EnterContinuation, "jdk/internal/vm/Continuation", "enterSpecial", "", .since = 21) \
  INTRINSIC(Yield, "jdk/internal/vm/Continuation", "doYield", "", .since = 21) \
  INTRINSIC(Pin, "jdk/internal/vm/Continuation", "pin", "", .since = 21) \
  INTRINSIC(Unpin, "jdk/internal/vm/Continuation", "unpin", "", .since = 21) \
  INTRINSIC(ClassIsInstance, "java/lang/Class", "isInstance", "") \
  INTRINSIC(ClassCast, "java/lang/Class", "cast", "") \
  INTRINSIC(ClassIsAssignableFrom, "java/lang/Class", "isAssignableFrom", "") \
  INTRINSIC(ClassIsArray, "java/lang/Class", "isArray", "") \
  INTRINSIC(ClassIsPrimitive, "java/lang/Class", "isPrimitive", "") \
  INTRINSIC(ClassIsInterface, "java/lang/Class", "isInterface", "") \
  INTRINSIC(ClassIsHidden, "java/lang/Class", "isHidden", "") \
  INTRINSIC(ClassGetSuperclass, "java/lang/Class", "getSuperclass", "") \
  INTRINSIC(ClassGetModifiers, "java/lang/Class", "getModifiers", "", .until = 21) \
  INTRINSIC(GetClassAccessFlags, "jdk/internal/reflect/Reflection", "getClassAccessFlags", "") \
  INTRINSIC(GetCallerClass, "jdk/internal/reflect/Reflection", "getCallerClass", "") \
  INTRINSIC(MethodInvoke, "java/lang/reflect/Method", "invoke", "") \
  INTRINSIC(NewArray, "java/lang/reflect/Array", "newArray", "") \
  INTRINSIC(ArrayGetLength, "java/lang/reflect/Array", "getLength", "") \
  INTRINSIC(ArraysCopyOf, "java/util/Arrays", "copyOf", "([Ljava/lang/Object;ILjava/lang/Class;)[Ljava/lang/Object;") \
  INTRINSIC(ArraysCopyOfRange, "java/util/Arrays", "copyOfRange", "([Ljava/lang/Object;IILjava/lang/Class;)[Ljava/lang/Object;") \
  INTRINSIC(ArraysEqualsBytes, "java/util/Arrays", "equals", "([B[B)Z") \
  INTRINSIC(ArraysEqualsChars, "java/util/Arrays", "equals", "([C[C)Z") \
  INTRINSIC(ArraysHashBytes, "java/util/Arrays", "hashCode", "([B)I") \
  INTRINSIC(ArraysHashChars, "java/util/Arrays", "hashCode", "([C)I") \
  INTRINSIC(ArraysHashInts, "java/util/Arrays", "hashCode", "([I)I") \
  INTRINSIC(SortInts, "java/util/DualPivotQuicksort", "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[IIII)V", \
            .bodies = {0x31e3d83a, 0xa2404518}) \
  INTRINSIC(PartitionInts, "java/util/DualPivotQuicksort", "partitionDualPivot", "([IIIII)[I", .since = 25, \
            .bodies = {0x7c596a56}) \
  INTRINSIC(VectorizedMismatch, "jdk/internal/util/ArraysSupport", "vectorizedMismatch", "", .bodies = {0x7d5d4943}) \
  INTRINSIC(VectorizedHashCode, "jdk/internal/util/ArraysSupport", "vectorizedHashCode", "", .since = 21, \
            .bodies = {0xc6bfb600}) \
  INTRINSIC(CheckIndex, "jdk/internal/util/Preconditions", "checkIndex", "") \
  INTRINSIC(ReferenceGet, "java/lang/ref/Reference", "get", "") \
  INTRINSIC(ReferenceRefersTo, "java/lang/ref/Reference", "refersTo0", "") \
  INTRINSIC(ReferenceClear, "java/lang/ref/Reference", "clear0", "") \
  INTRINSIC(ReachabilityFence, "java/lang/ref/Reference", "reachabilityFence", "") \
  INTRINSIC(PhantomRefersTo, "java/lang/ref/PhantomReference", "refersTo0", "") \
  INTRINSIC(IsCompileConstant, "java/lang/invoke/MethodHandleImpl", "isCompileConstant", "") \
  INTRINSIC(ProfileBoolean, "java/lang/invoke/MethodHandleImpl", "profileBoolean", "") \
  INTRINSIC(EnsureMaterialized, "java/security/AccessController", "ensureMaterializedForStackWalk", "", .until = 21) \
  INTRINSIC(ExecutePrivileged, "java/security/AccessController", "executePrivileged", "", .until = 21) \
  INTRINSIC(UnsafeAccess, "jdk/internal/misc/Unsafe", "", "") /* see unsafe_access_of */ \
  INTRINSIC(LoadFence, "jdk/internal/misc/Unsafe", "loadFence", "") \
  INTRINSIC(StoreFence, "jdk/internal/misc/Unsafe", "storeFence", "") \
  INTRINSIC(FullFence, "jdk/internal/misc/Unsafe", "fullFence", "") \
  INTRINSIC(CopyMemory, "jdk/internal/misc/Unsafe", "copyMemory0", "") \
  INTRINSIC(AllocateInstance, "jdk/internal/misc/Unsafe", "allocateInstance", "") \
  INTRINSIC(AllocateUninitializedArray, "jdk/internal/misc/Unsafe", "allocateUninitializedArray0", "") \
  INTRINSIC(MathSqrt, "java/lang/Math", "sqrt", "") \
  INTRINSIC(MathAbs, "java/lang/Math", "abs", "") \
  INTRINSIC(MathMin, "java/lang/Math", "min", "") \
  INTRINSIC(MathMax, "java/lang/Math", "max", "") \
  INTRINSIC(MathFloor, "java/lang/Math", "floor", "") \
  INTRINSIC(MathCeil, "java/lang/Math", "ceil", "") \
  INTRINSIC(MathRint, "java/lang/Math", "rint", "") \
  INTRINSIC(MathFma, "java/lang/Math", "fma", "") \
  INTRINSIC(MathMultiplyHigh, "java/lang/Math", "multiplyHigh", "") \
  INTRINSIC(MathUnsignedMultiplyHigh, "java/lang/Math", "unsignedMultiplyHigh", "", .since = 21) \
  INTRINSIC(MathAddExact, "java/lang/Math", "addExact", "") \
  INTRINSIC(MathSubtractExact, "java/lang/Math", "subtractExact", "") \
  INTRINSIC(MathMultiplyExact, "java/lang/Math", "multiplyExact", "") \
  INTRINSIC(MathSin, "java/lang/Math", "sin", "") \
  INTRINSIC(MathCos, "java/lang/Math", "cos", "") \
  INTRINSIC(MathTan, "java/lang/Math", "tan", "") \
  /* Before 25, HotSpot gives StrictMath's results for these two, and so do we. */ \
  INTRINSIC(MathTanh, "java/lang/Math", "tanh", "", .since = 25) \
  INTRINSIC(MathCbrt, "java/lang/Math", "cbrt", "", .since = 25) \
  INTRINSIC(MathLog, "java/lang/Math", "log", "") \
  INTRINSIC(MathLog10, "java/lang/Math", "log10", "") \
  INTRINSIC(MathExp, "java/lang/Math", "exp", "") \
  INTRINSIC(MathPow, "java/lang/Math", "pow", "") \
  INTRINSIC(StrictMathSqrt, "java/lang/StrictMath", "sqrt", "") \
  INTRINSIC(FloatToRawIntBits, "java/lang/Float", "floatToRawIntBits", "") \
  INTRINSIC(IntBitsToFloat, "java/lang/Float", "intBitsToFloat", "") \
  INTRINSIC(FloatToHalf, "java/lang/Float", "floatToFloat16", "", .since = 21) \
  INTRINSIC(HalfToFloat, "java/lang/Float", "float16ToFloat", "", .since = 21) \
  INTRINSIC(FloatValueOf, "java/lang/Float", "valueOf", "(F)Ljava/lang/Float;") \
  INTRINSIC(DoubleToRawLongBits, "java/lang/Double", "doubleToRawLongBits", "") \
  INTRINSIC(LongBitsToDouble, "java/lang/Double", "longBitsToDouble", "") \
  INTRINSIC(DoubleValueOf, "java/lang/Double", "valueOf", "(D)Ljava/lang/Double;") \
  INTRINSIC(IntegerBitCount, "java/lang/Integer", "bitCount", "") \
  INTRINSIC(IntegerLeadingZeros, "java/lang/Integer", "numberOfLeadingZeros", "") \
  INTRINSIC(IntegerTrailingZeros, "java/lang/Integer", "numberOfTrailingZeros", "") \
  INTRINSIC(IntegerReverse, "java/lang/Integer", "reverse", "") \
  INTRINSIC(IntegerReverseBytes, "java/lang/Integer", "reverseBytes", "") \
  INTRINSIC(IntegerCompress, "java/lang/Integer", "compress", "", .since = 21) \
  INTRINSIC(IntegerExpand, "java/lang/Integer", "expand", "", .since = 21) \
  INTRINSIC(IntegerValueOf, "java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;") \
  INTRINSIC(LongBitCount, "java/lang/Long", "bitCount", "") \
  INTRINSIC(LongLeadingZeros, "java/lang/Long", "numberOfLeadingZeros", "") \
  INTRINSIC(LongTrailingZeros, "java/lang/Long", "numberOfTrailingZeros", "") \
  INTRINSIC(LongReverse, "java/lang/Long", "reverse", "") \
  INTRINSIC(LongReverseBytes, "java/lang/Long", "reverseBytes", "") \
  INTRINSIC(LongCompress, "java/lang/Long", "compress", "", .since = 21) \
  INTRINSIC(LongExpand, "java/lang/Long", "expand", "", .since = 21) \
  INTRINSIC(LongValueOf, "java/lang/Long", "valueOf", "(J)Ljava/lang/Long;") \
  INTRINSIC(ShortValueOf, "java/lang/Short", "valueOf", "(S)Ljava/lang/Short;") \
  INTRINSIC(ShortReverseBytes, "java/lang/Short", "reverseBytes", "") \
  INTRINSIC(CharacterValueOf, "java/lang/Character", "valueOf", "") \
  INTRINSIC(CharacterReverseBytes, "java/lang/Character", "reverseBytes", "") \
  INTRINSIC(Latin1ToLowerCase, "java/lang/CharacterDataLatin1", "toLowerCase", "") \
  INTRINSIC(Latin1ToUpperCase, "java/lang/CharacterDataLatin1", "toUpperCase", "") \
  INTRINSIC(Latin1ToUpperCaseEx, "java/lang/CharacterDataLatin1", "toUpperCaseEx", "") \
  INTRINSIC(BuilderInit, "java/lang/StringBuilder", "<init>", "()V") \
  INTRINSIC(BuilderInitString, "java/lang/StringBuilder", "<init>", "(Ljava/lang/String;)V") \
  INTRINSIC(BuilderAppendString, "java/lang/StringBuilder", "append", "(Ljava/lang/String;)Ljava/lang/StringBuilder;") \
  INTRINSIC(BuilderAppendChar, "java/lang/StringBuilder", "append", "(C)Ljava/lang/StringBuilder;") \
  INTRINSIC(BuilderAppendInt, "java/lang/StringBuilder", "append", "(I)Ljava/lang/StringBuilder;") \
  INTRINSIC(BuilderAppendLong, "java/lang/StringBuilder", "append", "(J)Ljava/lang/StringBuilder;") \
  INTRINSIC(BuilderToString, "java/lang/StringBuilder", "toString", "") \
  INTRINSIC(StringHashCode, "java/lang/String", "hashCode", "") \
  INTRINSIC(StringCheckIndex, "java/lang/String", "checkIndex", "") \
  INTRINSIC(Latin1CharAt, "java/lang/StringLatin1", "charAt", "") \
  INTRINSIC(Latin1Equals, "java/lang/StringLatin1", "equals", "", .bodies = {0x4ee703ad}) \
  INTRINSIC(Latin1CompareTo, "java/lang/StringLatin1", "compareTo", "([B[B)I", .bodies = {0x95a55e79}) \
  INTRINSIC(MixedCompareTo, "java/lang/StringLatin1", "compareToUTF16Values", "([B[BII)I", .bodies = {0x923d4d3d}) \
  INTRINSIC(Latin1HashCode, "java/lang/StringLatin1", "hashCode", "", .bodies = {0xc0eea32d, 0xb8d686bd, 0xb270fabf}) \
  INTRINSIC(Latin1IndexOf, "java/lang/StringLatin1", "indexOf", "([BI[BII)I", .bodies = {0xd559ebaa}) \
  INTRINSIC(Latin1IndexOfChar, "java/lang/StringLatin1", "indexOfChar", "", .bodies = {0xb72ef30e}) \
  INTRINSIC(Latin1LastIndexOfChar, "java/lang/StringLatin1", "lastIndexOf", "([BII)I", .bodies = {0x2c94cab8}) \
  INTRINSIC(Latin1InflateToChars, "java/lang/StringLatin1", "inflate", "([BI[CII)V", .bodies = {0xf4fa63bb}) \
  INTRINSIC(Latin1InflateToBytes, "java/lang/StringLatin1", "inflate", "([BI[BII)V", .bodies = {0xb53460cb}) \
  INTRINSIC(Utf16Equals, "java/lang/StringUTF16", "equals", "", .until = 21, .bodies = {0xb25b918c}) \
  INTRINSIC(Utf16CompareTo, "java/lang/StringUTF16", "compareTo", "([B[B)I", .bodies = {0x2a102abd}) \
  INTRINSIC(Utf16HashCode, "java/lang/StringUTF16", "hashCode", "", .bodies = {0x9f602f93, 0xbbefc320, 0xf41d939d}) \
  INTRINSIC(Utf16IndexOf, "java/lang/StringUTF16", "indexOfUnsafe", "([BI[BII)I", .bodies = {0x6220ad31}) \
  INTRINSIC(Utf16IndexOfLatin1, "java/lang/StringUTF16", "indexOfLatin1Unsafe", "([BI[BII)I", .bodies = {0x913af2c1}) \
  INTRINSIC(Utf16IndexOfChar, "java/lang/StringUTF16", "indexOfCharUnsafe", "([BIII)I", .until = 21, \
            .bodies = {0x4a864425}) \
  INTRINSIC(Utf16IndexOfCharUnchecked, "java/lang/StringUTF16", "indexOfChar", "([BIII)I", .since = 25, \
            .bodies = {0x4a864425}) \
  INTRINSIC(Utf16LastIndexOfChar, "java/lang/StringUTF16", "lastIndexOf", "([BII)I", .bodies = {0x44368bcd}) \
  INTRINSIC(Utf16GetChars, "java/lang/StringUTF16", "getChars", "([BII[CI)V", .bodies = {0x3c1abac0}) \
  INTRINSIC(Utf16ToBytes, "java/lang/StringUTF16", "toBytes", "([CII)[B", .bodies = {0x68335168}) \
  INTRINSIC(Utf16GetChar, "java/lang/StringUTF16", "getChar", "") \
  INTRINSIC(Utf16PutChar, "java/lang/StringUTF16", "putChar", "") \
  INTRINSIC(Utf16CompressAllChars, "java/lang/StringUTF16", "compress", "([CI[BII)I", .until = 17, \
            .bodies = {0x110b490c}) \
  INTRINSIC(Utf16CompressAllBytes, "java/lang/StringUTF16", "compress", "([BI[BII)I", .until = 17, \
            .bodies = {0x3f2f43f2}) \
  INTRINSIC(Utf16CompressChars, "java/lang/StringUTF16", "compress", "([CI[BII)I", .since = 21, \
            .bodies = {0x6114f01f}) \
  INTRINSIC(Utf16CompressBytes, "java/lang/StringUTF16", "compress", "([BI[BII)I", .since = 21, \
            .bodies = {0x0c59f9cd}) \
  INTRINSIC(CountPositives, "java/lang/StringCoding", "countPositives", "([BII)I", .since = 21, \
            .bodies = {0x531780b4}) \
  INTRINSIC(HasNegatives, "java/lang/StringCoding", "hasNegatives", "", .bodies = {0x1b71ef36, 0xb2ad3419}) \
  INTRINSIC(EncodeBytesAsLatin1, "java/lang/StringCoding", "implEncodeISOArray", "([BI[BII)I", .bodies = {0x7d67ddb9}) \
  INTRINSIC(EncodeCharsAsAscii, "java/lang/StringCoding", "implEncodeAsciiArray", "([CI[BII)I", \
            .bodies = {0xef70b880}) \
  INTRINSIC(EncodeCharsAsLatin1, "sun/nio/cs/ISO_8859_1$Encoder", "implEncodeISOArray", "([CI[BII)I", \
            .bodies = {0x1fcb5b5d}) \
  INTRINSIC(Base64Encode, "java/util/Base64$Encoder", "encodeBlock", "([BII[BIZ)V", .bodies = {0x83ce325d}) \
  INTRINSIC(Base64Decode, "java/util/Base64$Decoder", "decodeBlock", "([BII[BIZZ)I", .bodies = {0x28a185f6}) \
  INTRINSIC(VectorFromBits, "jdk/internal/vm/vector/VectorSupport", "fromBitsCoerced", "", .since = 21) \
  INTRINSIC(VectorLanesBelowLimit, "jdk/internal/vm/vector/VectorSupport", "indexPartiallyInUpperRange", "", .since = 21) \
  INTRINSIC(VectorUnary, "jdk/internal/vm/vector/VectorSupport", "unaryOp", "", .since = 21) \
  INTRINSIC(VectorBinary, "jdk/internal/vm/vector/VectorSupport", "binaryOp", "", .since = 21) \
  INTRINSIC(VectorTernary, "jdk/internal/vm/vector/VectorSupport", "ternaryOp", "", .since = 21) \
  INTRINSIC(VectorShift, "jdk/internal/vm/vector/VectorSupport", "broadcastInt", "", .since = 21) \
  INTRINSIC(VectorCompare, "jdk/internal/vm/vector/VectorSupport", "compare", "", .since = 21) \
  INTRINSIC(VectorBlend, "jdk/internal/vm/vector/VectorSupport", "blend", "", .since = 21) \
  INTRINSIC(VectorRearrange, "jdk/internal/vm/vector/VectorSupport", "rearrangeOp", "", .since = 25) \
  INTRINSIC(VectorExtract, "jdk/internal/vm/vector/VectorSupport", "extract", "", .since = 21) \
  INTRINSIC(VectorInsert, "jdk/internal/vm/vector/VectorSupport", "insert", "", .since = 21) \
  INTRINSIC(VectorTestMask, "jdk/internal/vm/vector/VectorSupport", "test", "", .since = 21) \
  INTRINSIC(VectorReduceMask, "jdk/internal/vm/vector/VectorSupport", "maskReductionCoerced", "", .since = 21) \
  INTRINSIC(VectorReduce, "jdk/internal/vm/vector/VectorSupport", "reductionCoerced", "", .since = 21) \
  INTRINSIC(VectorConvert, "jdk/internal/vm/vector/VectorSupport", "convert", "", .since = 21) \
  INTRINSIC(VectorLoad, "jdk/internal/vm/vector/VectorSupport", "load", "", .since = 21) \
  INTRINSIC(VectorLoadMasked, "jdk/internal/vm/vector/VectorSupport", "loadMasked", "", .since = 21) \
  INTRINSIC(VectorStore, "jdk/internal/vm/vector/VectorSupport", "store", "", .since = 21) \
  INTRINSIC(VectorStoreMasked, "jdk/internal/vm/vector/VectorSupport", "storeMasked", "", .since = 21) \
  INTRINSIC(VectorRebox, "jdk/internal/vm/vector/VectorSupport", "maybeRebox", "", .since = 21) \
  INTRINSIC(BigAdd, "java/math/BigInteger", "add", "([I[I)[I", .bodies = {0x663c8a5d}) \
  INTRINSIC(BigSubtract, "java/math/BigInteger", "subtract", "([I[I)[I", .bodies = {0x16a60138}) \
  INTRINSIC(BigMultiplyToLen, "java/math/BigInteger", "implMultiplyToLen", "", .bodies = {0x356d7639, 0x0368d72f}) \
  INTRINSIC(BigSquareToLen, "java/math/BigInteger", "implSquareToLen", "", .bodies = {0x8f030a41}) \
  INTRINSIC(BigMulAdd, "java/math/BigInteger", "implMulAdd", "", .bodies = {0x507b3e37}) \
  INTRINSIC(BigMontgomeryMultiply, "java/math/BigInteger", "implMontgomeryMultiply", "", .bodies = {0x8305ead9}) \
  INTRINSIC(BigMontgomerySquare, "java/math/BigInteger", "implMontgomerySquare", "", .bodies = {0xe92d1f7d}) \
  INTRINSIC(BigDivideByInt, "java/math/MutableBigInteger", "divideOneWord", "(ILjava/math/MutableBigInteger;)I", \
            .bodies = {0xfcd7f818, 0x765df5e0}) \
  INTRINSIC(BigMulSub, "java/math/MutableBigInteger", "mulsub", "([I[IIII)I", .bodies = {0x037ebb1e}) \
  INTRINSIC(Sha1Block, "sun/security/provider/SHA", "implCompress0", "([BI)V", .bodies = {0xc387778f, 0xda321aac}) \
  INTRINSIC(Sha256Block, "sun/security/provider/SHA2", "implCompress0", "([BI)V", .bodies = {0xa18e8305, 0xfb3c4184}) \
  INTRINSIC(Sha512Block, "sun/security/provider/SHA5", "implCompress0", "([BI)V", .bodies = {0x3e8a32ae}) \
  INTRINSIC(AesEncrypt, "com/sun/crypto/provider/AESCrypt", "implEncryptBlock", "([BI[BI)V", \
            .bodies = {0x5ac09f56, 0x26a65d04}) \
  INTRINSIC(AesDecrypt, "com/sun/crypto/provider/AESCrypt", "implDecryptBlock", "([BI[BI)V", \
            .bodies = {0xbb84a571, 0xeab33791}) \
  INTRINSIC(EcbEncrypt, "com/sun/crypto/provider/ElectronicCodeBook", "implECBEncrypt", "([BII[BI)I", \
            .bodies = {0xae8bcff4}) \
  INTRINSIC(EcbDecrypt, "com/sun/crypto/provider/ElectronicCodeBook", "implECBDecrypt", "([BII[BI)I", \
            .bodies = {0xae8bcff4}) \
  INTRINSIC(CbcEncrypt, "com/sun/crypto/provider/CipherBlockChaining", "implEncrypt", "([BII[BI)I", \
            .bodies = {0x0cd63fb7}) \
  INTRINSIC(CbcDecrypt, "com/sun/crypto/provider/CipherBlockChaining", "implDecrypt", "([BII[BI)I", \
            .bodies = {0x737a839c}) \
  INTRINSIC(CounterCrypt, "com/sun/crypto/provider/CounterMode", "implCrypt", "([BII[BI)I", .bodies = {0xe073b238}) \
  INTRINSIC(GhashBlocks, "com/sun/crypto/provider/GHASH", "processBlocks", "([BII[J[J)V", .bodies = {0x4d49ad93}) \
  INTRINSIC(ChaCha20Blocks, "com/sun/crypto/provider/ChaCha20Cipher", "implChaCha20Block", "([I[B)I", .since = 21, \
            .bodies = {0xa60ced00}) \
  INTRINSIC(Poly1305Blocks, "com/sun/crypto/provider/Poly1305", "processMultipleBlocks", "([BII[J[J)V", .since = 21, \
            .bodies = {0x2dfc39b6}) \
  INTRINSIC(Crc32cUpdateBytes, "java/util/zip/CRC32C", "updateBytes", "(I[BII)I", .bodies = {0x350cb504, 0xce6185fb}) \
  INTRINSIC(Crc32cUpdateBuffer, "java/util/zip/CRC32C", "updateDirectByteBuffer", "(IJII)I", .bodies = {0xbc92c56d}) \
  INTRINSIC(Adler32UpdateBuffer, "java/util/zip/Adler32", "updateByteBuffer", "(IJII)I") \
  INTRINSIC(Adler32UpdateBytes, "java/util/zip/Adler32", "updateBytes", "(I[BII)I") \
  INTRINSIC(Crc32UpdateBuffer, "java/util/zip/CRC32", "updateByteBuffer0", "(IJII)I") \
  INTRINSIC(Crc32Update, "java/util/zip/CRC32", "update", "(II)I") \
  INTRINSIC(Crc32UpdateBytes, "java/util/zip/CRC32", "updateBytes0", "")
// clang-format on

enum class Intrinsic : uint16_t {
  None,
#define MINISPOT_INTRINSIC_ID(id, ...) id,
  MINISPOT_INTRINSICS(MINISPOT_INTRINSIC_ID)
#undef MINISPOT_INTRINSIC_ID
};

constexpr bool is_vector_operation(Intrinsic id) {
  return id >= Intrinsic::VectorFromBits && id <= Intrinsic::VectorStoreMasked;
}

struct IntrinsicRow {
  Intrinsic id;
  std::string_view holder;
  std::string_view name;
  std::string_view descriptor;
  // The releases that have the method.
  int since = 0;
  int until = INT_MAX;
  // For a kernel that replaces a method with no public specification: the fingerprints of the bodies that it is known
  // to equal. Any other body runs as bytecode, since an update may change a result and keep the descriptor.
  std::array<uint32_t, 3> bodies = {};

  bool is_in(int release) const { return since <= release && release <= until; }
  bool matches(const Method& method) const;
};

std::span<const IntrinsicRow> intrinsic_rows();
// A hash of the method's opcodes. It leaves out the operands, whose pool indices differ between builds.
uint32_t fingerprint_of(const Method& method);

// A method of Unsafe that takes (Object base, long offset, values…) and touches one location.
struct UnsafeAccess {
  enum class Operation : uint8_t { Get, Put, CompareAndSet, CompareAndExchange, GetAndAdd, GetAndSet };
  enum class Order : uint8_t { Plain, Opaque, Acquire, Release, Volatile };

  Operation operation;
  Order order;     // the atomic operations are all Volatile, whatever their names allow
  BasicType type;  // for the atomic operations: Int, Long or Reference
};

// `method.intrinsic` is UnsafeAccess.
UnsafeAccess unsafe_access_of(const Method& method);

void assign_intrinsics(Class& klass);

}  // namespace minispot
