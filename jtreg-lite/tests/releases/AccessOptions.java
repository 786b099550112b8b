/*
 * @test
 * @summary The options that allow, warn of or deny native access and the memory methods of sun.misc.Unsafe.
 * @requires jdk.version.major >= 25 & vm.flagless
 * @library lib /lib
 */
public class AccessOptions {
    static final String PROGRAMS = """
            class Restricted {
                void main() { System.out.println(java.lang.foreign.MemorySegment.NULL.reinterpret(8).byteSize()); }
            }
            class Unbound {
                static native void absent();
                void main() { absent(); }
            }
            class Memory {
                void main() throws Exception {
                    var field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
                    field.setAccessible(true);
                    System.out.println(((sun.misc.Unsafe) field.get(null)).getInt(new int[] {5}, (long) sun.misc.Unsafe.ARRAY_INT_BASE_OFFSET));
                }
            }
            """;

    public static void main(String[] args) throws Exception {
        Launches.compile(Launches.write("Programs.java", PROGRAMS));
        Launches.show("Restricted");
        Launches.show("--enable-native-access=ALL-UNNAMED", "--illegal-native-access=deny", "Restricted");
        Launches.show("--enable-native-access", "absent.module,ALL-UNNAMED", "Restricted");
        Launches.show("--illegal-native-access=deny", "Unbound");
        Launches.show("Memory");
        for (String value : new String[] {"allow", "warn", "deny"}) {
            Launches.show("--illegal-native-access=" + value, "Restricted");
            Launches.show("--sun-misc-unsafe-memory-access=" + value, "Memory");
        }
        for (String option : new String[] {"--illegal-native-access", "--sun-misc-unsafe-memory-access", "--finalization"}) {
            System.out.println(option + "=perhaps ends with " + Launches.run(option + "=perhaps", "Restricted").exitCode());
        }
    }
}
