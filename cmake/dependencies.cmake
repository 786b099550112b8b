# Everything comes from Debian's packages. What the VM needs at every start is linked statically;
# libzip and Zydis are opened on first use.
find_package(Threads REQUIRED)
find_library(BOOST_PROGRAM_OPTIONS libboost_program_options.a REQUIRED)
find_path(JNI_INCLUDE jni.h PATHS /usr/lib/jvm/java-17-openjdk-amd64/include $ENV{JAVA_HOME}/include REQUIRED)
include_directories(SYSTEM ${JNI_INCLUDE} ${JNI_INCLUDE}/linux)
add_compile_definitions(XBYAK_NO_OP_NAMES)
