// Library methods that some tier replaces with code of its own. Each tier handles the ones that it likes, and calls
// the rest. Only the boot loader's classes have intrinsics.
#pragma once

#include <cstdint>

#include "base/basic_type.h"

namespace minispot {

struct Class;
struct Method;

// An empty descriptor matches every overload, which a user tells apart by Method::signature. Keep the rows of one class
// together.
// clang-format off
#define MINISPOT_INTRINSICS(INTRINSIC) \
  INTRINSIC(ObjectInit, "java/lang/Object", "<init>", "") \
  INTRINSIC(ObjectGetClass, "java/lang/Object", "getClass", "") \
  INTRINSIC(ObjectHashCode, "java/lang/Object", "hashCode", "") \
  INTRINSIC(ObjectClone, "java/lang/Object", "clone", "") \
  INTRINSIC(ArrayCopy, "java/lang/System", "arraycopy", "") \
  INTRINSIC(IdentityHashCode, "java/lang/System", "identityHashCode", "") \
  INTRINSIC(NanoTime, "java/lang/System", "nanoTime", "") \
  INTRINSIC(CurrentTimeMillis, "java/lang/System", "currentTimeMillis", "") \
  INTRINSIC(CurrentThread, "java/lang/Thread", "currentThread", "") \
  INTRINSIC(OnSpinWait, "java/lang/Thread", "onSpinWait", "") \
  INTRINSIC(ClassIsInstance, "java/lang/Class", "isInstance", "") \
  INTRINSIC(ClassCast, "java/lang/Class", "cast", "") \
  INTRINSIC(ClassIsAssignableFrom, "java/lang/Class", "isAssignableFrom", "") \
  INTRINSIC(ClassIsArray, "java/lang/Class", "isArray", "") \
  INTRINSIC(ClassIsPrimitive, "java/lang/Class", "isPrimitive", "") \
  INTRINSIC(ClassIsInterface, "java/lang/Class", "isInterface", "") \
  INTRINSIC(ClassIsHidden, "java/lang/Class", "isHidden", "") \
  INTRINSIC(ClassGetSuperclass, "java/lang/Class", "getSuperclass", "") \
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
  INTRINSIC(VectorizedMismatch, "jdk/internal/util/ArraysSupport", "vectorizedMismatch", "") \
  INTRINSIC(CheckIndex, "jdk/internal/util/Preconditions", "checkIndex", "") \
  INTRINSIC(ReferenceGet, "java/lang/ref/Reference", "get", "") \
  INTRINSIC(ReferenceRefersTo, "java/lang/ref/Reference", "refersTo0", "") \
  INTRINSIC(ReachabilityFence, "java/lang/ref/Reference", "reachabilityFence", "") \
  INTRINSIC(PhantomRefersTo, "java/lang/ref/PhantomReference", "refersTo0", "") \
  INTRINSIC(IsCompileConstant, "java/lang/invoke/MethodHandleImpl", "isCompileConstant", "") \
  INTRINSIC(ProfileBoolean, "java/lang/invoke/MethodHandleImpl", "profileBoolean", "") \
  INTRINSIC(EnsureMaterialized, "java/security/AccessController", "ensureMaterializedForStackWalk", "") \
  INTRINSIC(ExecutePrivileged, "java/security/AccessController", "executePrivileged", "") \
  INTRINSIC(UnsafeAccess, "jdk/internal/misc/Unsafe", "", "") /* see unsafe_access_of */ \
  INTRINSIC(LoadFence, "jdk/internal/misc/Unsafe", "loadFence", "") \
  INTRINSIC(StoreFence, "jdk/internal/misc/Unsafe", "storeFence", "") \
  INTRINSIC(FullFence, "jdk/internal/misc/Unsafe", "fullFence", "") \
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
  INTRINSIC(MathAddExact, "java/lang/Math", "addExact", "") \
  INTRINSIC(MathSubtractExact, "java/lang/Math", "subtractExact", "") \
  INTRINSIC(MathMultiplyExact, "java/lang/Math", "multiplyExact", "") \
  INTRINSIC(MathSin, "java/lang/Math", "sin", "") \
  INTRINSIC(MathCos, "java/lang/Math", "cos", "") \
  INTRINSIC(MathTan, "java/lang/Math", "tan", "") \
  INTRINSIC(MathLog, "java/lang/Math", "log", "") \
  INTRINSIC(MathLog10, "java/lang/Math", "log10", "") \
  INTRINSIC(MathExp, "java/lang/Math", "exp", "") \
  INTRINSIC(MathPow, "java/lang/Math", "pow", "") \
  INTRINSIC(StrictMathSqrt, "java/lang/StrictMath", "sqrt", "") \
  INTRINSIC(FloatToRawIntBits, "java/lang/Float", "floatToRawIntBits", "") \
  INTRINSIC(IntBitsToFloat, "java/lang/Float", "intBitsToFloat", "") \
  INTRINSIC(FloatValueOf, "java/lang/Float", "valueOf", "(F)Ljava/lang/Float;") \
  INTRINSIC(DoubleToRawLongBits, "java/lang/Double", "doubleToRawLongBits", "") \
  INTRINSIC(LongBitsToDouble, "java/lang/Double", "longBitsToDouble", "") \
  INTRINSIC(DoubleValueOf, "java/lang/Double", "valueOf", "(D)Ljava/lang/Double;") \
  INTRINSIC(IntegerBitCount, "java/lang/Integer", "bitCount", "") \
  INTRINSIC(IntegerLeadingZeros, "java/lang/Integer", "numberOfLeadingZeros", "") \
  INTRINSIC(IntegerTrailingZeros, "java/lang/Integer", "numberOfTrailingZeros", "") \
  INTRINSIC(IntegerReverseBytes, "java/lang/Integer", "reverseBytes", "") \
  INTRINSIC(IntegerValueOf, "java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;") \
  INTRINSIC(LongBitCount, "java/lang/Long", "bitCount", "") \
  INTRINSIC(LongLeadingZeros, "java/lang/Long", "numberOfLeadingZeros", "") \
  INTRINSIC(LongTrailingZeros, "java/lang/Long", "numberOfTrailingZeros", "") \
  INTRINSIC(LongReverseBytes, "java/lang/Long", "reverseBytes", "") \
  INTRINSIC(LongValueOf, "java/lang/Long", "valueOf", "(J)Ljava/lang/Long;") \
  INTRINSIC(ShortValueOf, "java/lang/Short", "valueOf", "(S)Ljava/lang/Short;") \
  INTRINSIC(ByteValueOf, "java/lang/Byte", "valueOf", "(B)Ljava/lang/Byte;") \
  INTRINSIC(CharacterValueOf, "java/lang/Character", "valueOf", "") \
  INTRINSIC(BooleanValueOf, "java/lang/Boolean", "valueOf", "(Z)Ljava/lang/Boolean;") \
  INTRINSIC(StringHashCode, "java/lang/String", "hashCode", "") \
  INTRINSIC(StringCheckIndex, "java/lang/String", "checkIndex", "") \
  INTRINSIC(Latin1CharAt, "java/lang/StringLatin1", "charAt", "") \
  INTRINSIC(Latin1Equals, "java/lang/StringLatin1", "equals", "") \
  INTRINSIC(Latin1CompareTo, "java/lang/StringLatin1", "compareTo", "([B[B)I") \
  INTRINSIC(Latin1HashCode, "java/lang/StringLatin1", "hashCode", "") \
  INTRINSIC(Latin1IndexOf, "java/lang/StringLatin1", "indexOf", "([BI[BII)I") \
  INTRINSIC(Latin1IndexOfChar, "java/lang/StringLatin1", "indexOfChar", "") \
  INTRINSIC(Latin1InflateToChars, "java/lang/StringLatin1", "inflate", "([BI[CII)V") \
  INTRINSIC(Latin1InflateToBytes, "java/lang/StringLatin1", "inflate", "([BI[BII)V") \
  INTRINSIC(Utf16Equals, "java/lang/StringUTF16", "equals", "") \
  INTRINSIC(Utf16CompareTo, "java/lang/StringUTF16", "compareTo", "([B[B)I") \
  INTRINSIC(Utf16HashCode, "java/lang/StringUTF16", "hashCode", "") \
  INTRINSIC(Utf16IndexOf, "java/lang/StringUTF16", "indexOfUnsafe", "([BI[BII)I") \
  INTRINSIC(Utf16IndexOfLatin1, "java/lang/StringUTF16", "indexOfLatin1Unsafe", "([BI[BII)I") \
  INTRINSIC(Utf16IndexOfChar, "java/lang/StringUTF16", "indexOfCharUnsafe", "([BIII)I") \
  INTRINSIC(Utf16GetChars, "java/lang/StringUTF16", "getChars", "([BII[CI)V") \
  INTRINSIC(Utf16ToBytes, "java/lang/StringUTF16", "toBytes", "([CII)[B") \
  INTRINSIC(Utf16GetChar, "java/lang/StringUTF16", "getChar", "") \
  INTRINSIC(Utf16PutChar, "java/lang/StringUTF16", "putChar", "") \
  INTRINSIC(Utf16CompressChars, "java/lang/StringUTF16", "compress", "([CI[BII)I") \
  INTRINSIC(Utf16CompressBytes, "java/lang/StringUTF16", "compress", "([BI[BII)I") \
  INTRINSIC(HasNegatives, "java/lang/StringCoding", "hasNegatives", "") \
  INTRINSIC(EncodeBytesAsLatin1, "java/lang/StringCoding", "implEncodeISOArray", "([BI[BII)I") \
  INTRINSIC(EncodeCharsAsAscii, "java/lang/StringCoding", "implEncodeAsciiArray", "([CI[BII)I") \
  INTRINSIC(EncodeCharsAsLatin1, "sun/nio/cs/ISO_8859_1$Encoder", "implEncodeISOArray", "([CI[BII)I") \
  INTRINSIC(BigAdd, "java/math/BigInteger", "add", "([I[I)[I") \
  INTRINSIC(BigSubtract, "java/math/BigInteger", "subtract", "([I[I)[I") \
  INTRINSIC(BigMultiplyToLen, "java/math/BigInteger", "implMultiplyToLen", "") \
  INTRINSIC(BigSquareToLen, "java/math/BigInteger", "implSquareToLen", "") \
  INTRINSIC(BigMulAdd, "java/math/BigInteger", "implMulAdd", "") \
  INTRINSIC(BigMontgomeryMultiply, "java/math/BigInteger", "implMontgomeryMultiply", "") \
  INTRINSIC(BigMontgomerySquare, "java/math/BigInteger", "implMontgomerySquare", "") \
  INTRINSIC(BigDivideByInt, "java/math/MutableBigInteger", "divideOneWord", "(ILjava/math/MutableBigInteger;)I") \
  INTRINSIC(BigMulSub, "java/math/MutableBigInteger", "mulsub", "([I[IIII)I") \
  INTRINSIC(Sha1Block, "sun/security/provider/SHA", "implCompress0", "([BI)V") \
  INTRINSIC(Sha256Block, "sun/security/provider/SHA2", "implCompress0", "([BI)V") \
  INTRINSIC(AesEncrypt, "com/sun/crypto/provider/AESCrypt", "implEncryptBlock", "([BI[BI)V") \
  INTRINSIC(AesDecrypt, "com/sun/crypto/provider/AESCrypt", "implDecryptBlock", "([BI[BI)V") \
  INTRINSIC(GhashBlocks, "com/sun/crypto/provider/GHASH", "processBlocks", "([BII[J[J)V") \
  INTRINSIC(Crc32cUpdateBytes, "java/util/zip/CRC32C", "updateBytes", "(I[BII)I") \
  INTRINSIC(Crc32cUpdateBuffer, "java/util/zip/CRC32C", "updateDirectByteBuffer", "(IJII)I") \
  INTRINSIC(Adler32UpdateBuffer, "java/util/zip/Adler32", "updateByteBuffer", "(IJII)I") \
  INTRINSIC(Crc32UpdateBuffer, "java/util/zip/CRC32", "updateByteBuffer0", "(IJII)I") \
  INTRINSIC(Crc32Update, "java/util/zip/CRC32", "update", "(II)I") \
  INTRINSIC(Crc32UpdateBytes, "java/util/zip/CRC32", "updateBytes0", "")
// clang-format on

enum class Intrinsic : uint16_t {
  None,
#define MINISPOT_INTRINSIC_ID(id, holder, name, descriptor) id,
  MINISPOT_INTRINSICS(MINISPOT_INTRINSIC_ID)
#undef MINISPOT_INTRINSIC_ID
};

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
