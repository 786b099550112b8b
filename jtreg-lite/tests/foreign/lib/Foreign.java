import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/** The functions of one C file, which is built in the working folder. It uses only what JDK 21's preview has too. */
public class Foreign {
    public static final Linker LINKER = Linker.nativeLinker();

    private final SymbolLookup symbols;

    public Foreign(String source) {
        try {
            symbols = SymbolLookup.libraryLookup(Native.compile(source, "libtest.so", "-shared", "-fPIC", "-O1"), Arena.global());
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    public MethodHandle function(String name, FunctionDescriptor descriptor, Linker.Option... options) {
        return LINKER.downcallHandle(symbols.find(name).orElseThrow(), descriptor, options);
    }

    public static MemorySegment upcall(Class<?> holder, String name, FunctionDescriptor descriptor, Arena arena) throws ReflectiveOperationException {
        return LINKER.upcallStub(MethodHandles.lookup().findStatic(holder, name, descriptor.toMethodType()), descriptor, arena);
    }
}
