// The classes of the JDK that the VM itself needs.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace minispot {

class JavaThread;
struct Class;

// Loaded before any Java code runs, in this order.
// clang-format off
#define MINISPOT_CORE_CLASSES(CLASS) \
  CLASS(Object, "java/lang/Object") \
  CLASS(Class, "java/lang/Class") \
  CLASS(String, "java/lang/String") \
  CLASS(Cloneable, "java/lang/Cloneable") \
  CLASS(Serializable, "java/io/Serializable") \
  CLASS(ClassLoader, "java/lang/ClassLoader") \
  CLASS(Module, "java/lang/Module") \
  CLASS(System, "java/lang/System") \
  CLASS(Thread, "java/lang/Thread") \
  CLASS(ThreadGroup, "java/lang/ThreadGroup") \
  CLASS(Throwable, "java/lang/Throwable") \
  CLASS(Error, "java/lang/Error") \
  CLASS(LinkageError, "java/lang/LinkageError") \
  CLASS(StackTraceElement, "java/lang/StackTraceElement") \
  CLASS(Reference, "java/lang/ref/Reference") \
  CLASS(SoftReference, "java/lang/ref/SoftReference") \
  CLASS(WeakReference, "java/lang/ref/WeakReference") \
  CLASS(FinalReference, "java/lang/ref/FinalReference") \
  CLASS(PhantomReference, "java/lang/ref/PhantomReference") \
  CLASS(Finalizer, "java/lang/ref/Finalizer") \
  CLASS(Boolean, "java/lang/Boolean") \
  CLASS(Character, "java/lang/Character") \
  CLASS(Float, "java/lang/Float") \
  CLASS(Double, "java/lang/Double") \
  CLASS(Byte, "java/lang/Byte") \
  CLASS(Short, "java/lang/Short") \
  CLASS(Integer, "java/lang/Integer") \
  CLASS(Long, "java/lang/Long") \
  CLASS(Record, "java/lang/Record") \
  CLASS(MethodHandle, "java/lang/invoke/MethodHandle") \
  CLASS(DirectMethodHandle, "java/lang/invoke/DirectMethodHandle") \
  CLASS(VarHandle, "java/lang/invoke/VarHandle") \
  CLASS(MethodType, "java/lang/invoke/MethodType") \
  CLASS(LambdaForm, "java/lang/invoke/LambdaForm") \
  CLASS(MemberName, "java/lang/invoke/MemberName") \
  CLASS(ResolvedMethodName, "java/lang/invoke/ResolvedMethodName") \
  CLASS(CallSite, "java/lang/invoke/CallSite") \
  CLASS(MethodHandleNatives, "java/lang/invoke/MethodHandleNatives") \
  CLASS(ReflectMethod, "java/lang/reflect/Method") \
  CLASS(MethodAccessorImpl, "jdk/internal/reflect/MethodAccessorImpl")

// Only some releases have these. Ask `known_class`, which gives null until the library has loaded one.
#define MINISPOT_OPTIONAL_CLASSES(CLASS) \
  CLASS(MagicAccessorImpl, "jdk/internal/reflect/MagicAccessorImpl") \
  CLASS(ThreadFieldHolder, "java/lang/Thread$FieldHolder") \
  CLASS(VirtualThread, "java/lang/VirtualThread") \
  CLASS(Continuation, "jdk/internal/vm/Continuation") \
  CLASS(StackChunk, "jdk/internal/vm/StackChunk") \
  CLASS(NativeEntryPoint, "jdk/internal/foreign/abi/NativeEntryPoint")

// Loaded on first use. For a class that one place needs, call load_boot_class there.
#define MINISPOT_LAZY_CLASSES(CLASS) \
  CLASS(AbstractMethodError, "java/lang/AbstractMethodError") \
  CLASS(ArithmeticException, "java/lang/ArithmeticException") \
  CLASS(ArrayIndexOutOfBoundsException, "java/lang/ArrayIndexOutOfBoundsException") \
  CLASS(ArrayStoreException, "java/lang/ArrayStoreException") \
  CLASS(ClassCastException, "java/lang/ClassCastException") \
  CLASS(ClassCircularityError, "java/lang/ClassCircularityError") \
  CLASS(ClassFormatError, "java/lang/ClassFormatError") \
  CLASS(ClassNotFoundException, "java/lang/ClassNotFoundException") \
  CLASS(CloneNotSupportedException, "java/lang/CloneNotSupportedException") \
  CLASS(ExceptionInInitializerError, "java/lang/ExceptionInInitializerError") \
  CLASS(IllegalAccessError, "java/lang/IllegalAccessError") \
  CLASS(IllegalAccessException, "java/lang/IllegalAccessException") \
  CLASS(IllegalArgumentException, "java/lang/IllegalArgumentException") \
  CLASS(IllegalMonitorStateException, "java/lang/IllegalMonitorStateException") \
  CLASS(IllegalStateException, "java/lang/IllegalStateException") \
  CLASS(IllegalThreadStateException, "java/lang/IllegalThreadStateException") \
  CLASS(IncompatibleClassChangeError, "java/lang/IncompatibleClassChangeError") \
  CLASS(IndexOutOfBoundsException, "java/lang/IndexOutOfBoundsException") \
  CLASS(InstantiationError, "java/lang/InstantiationError") \
  CLASS(InstantiationException, "java/lang/InstantiationException") \
  CLASS(InternalError, "java/lang/InternalError") \
  CLASS(InterruptedException, "java/lang/InterruptedException") \
  CLASS(InvocationTargetException, "java/lang/reflect/InvocationTargetException") \
  CLASS(NegativeArraySizeException, "java/lang/NegativeArraySizeException") \
  CLASS(NoClassDefFoundError, "java/lang/NoClassDefFoundError") \
  CLASS(NoSuchFieldError, "java/lang/NoSuchFieldError") \
  CLASS(NoSuchMethodError, "java/lang/NoSuchMethodError") \
  CLASS(NullPointerException, "java/lang/NullPointerException") \
  CLASS(OutOfMemoryError, "java/lang/OutOfMemoryError") \
  CLASS(RuntimeException, "java/lang/RuntimeException") \
  CLASS(SecurityException, "java/lang/SecurityException") \
  CLASS(StackOverflowError, "java/lang/StackOverflowError") \
  CLASS(StringIndexOutOfBoundsException, "java/lang/StringIndexOutOfBoundsException") \
  CLASS(UnsatisfiedLinkError, "java/lang/UnsatisfiedLinkError") \
  CLASS(UnsupportedClassVersionError, "java/lang/UnsupportedClassVersionError") \
  CLASS(UnsupportedOperationException, "java/lang/UnsupportedOperationException") \
  CLASS(VerifyError, "java/lang/VerifyError") \
  CLASS(VirtualMachineError, "java/lang/VirtualMachineError")
// clang-format on

#define MINISPOT_KNOWN_CLASSES(CLASS) \
  MINISPOT_CORE_CLASSES(CLASS) MINISPOT_OPTIONAL_CLASSES(CLASS) MINISPOT_LAZY_CLASSES(CLASS)

enum class KnownClass : uint8_t {
#define MINISPOT_KNOWN_CLASS_ID(id, name) id,
  MINISPOT_KNOWN_CLASSES(MINISPOT_KNOWN_CLASS_ID)
#undef MINISPOT_KNOWN_CLASS_ID
};

std::string_view name_of(KnownClass id);
std::optional<KnownClass> known_class_named(std::string_view name);
// Null for a lazy class that has not been loaded. Needs no Java thread.
Class* known_class(KnownClass id);
// Loads the class if need be. It is not initialized.
Class* load_known_class(JavaThread& thread, KnownClass id);

}  // namespace minispot
