/*
 * @test
 * @summary -D changes no property that describes the VM or stands for another option.
 * @run main/othervm -Djava.vm.name=other -Djava.vm.vendor=other -Djava.vm.version=other -Djava.vm.info=other
 *      -Djava.vm.specification.name=other -Djava.vm.specification.vendor=other -Djava.vm.specification.version=other
 *      -Djdk.debug=other -Dsun.nio.MaxDirectMemorySize=other -Djdk.boot.class.path.append=other -Djdk.module.path=other
 *      -Djdk.module.addmods.0=other -Djdk.module.pathos=other -Dsun.boot.library.path=other FixedProperties
 */
public class FixedProperties {
    public static void main(String[] args) {
        for (String name : new String[] {
            "java.vm.name", "java.vm.vendor", "java.vm.version", "java.vm.info", "java.vm.specification.name",
            "java.vm.specification.vendor", "java.vm.specification.version", "jdk.debug", "sun.nio.MaxDirectMemorySize",
            "jdk.boot.class.path.append", "jdk.module.path", "jdk.module.pathos"}) {
            System.out.println(name + " replaced: " + "other".equals(System.getProperty(name)));
        }
        System.out.println(System.getProperty("sun.boot.library.path").replace(System.getProperty("java.home"), "JDK"));
    }
}
