# Everything comes from Debian's packages. What the VM needs at every start is linked statically;
# libzip, zlib and Zydis are opened on first use.
find_package(Threads REQUIRED)
find_library(BOOST_PROGRAM_OPTIONS libboost_program_options.a REQUIRED)
find_library(EXPAT libexpat.a REQUIRED)
# Any supported JDK's headers will do, and its javac compiles the training classes.
execute_process(COMMAND bash -c "source scripts/jdks.sh && jdk_home $(installed_releases | head -1)"
                WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE jdk_home OUTPUT_STRIP_TRAILING_WHITESPACE)
find_path(JNI_INCLUDE jni.h PATHS ${jdk_home}/include NO_DEFAULT_PATH REQUIRED)
include_directories(SYSTEM ${JNI_INCLUDE} ${JNI_INCLUDE}/linux)
add_compile_definitions(XBYAK_NO_OP_NAMES)

# Sets `result` to the version in the name by which programs open the library: 4 for libzip.so.4.
function(find_library_version result name pattern)
  find_library(${result}_FILE ${name} REQUIRED)
  file(REAL_PATH ${${result}_FILE} file)
  string(REGEX MATCH "\\.so\\.(${pattern})" ignored ${file})
  set(${result} ${CMAKE_MATCH_1} PARENT_SCOPE)
endfunction()
find_library_version(LIBZIP_VERSION zip "[0-9]+")
find_library_version(ZYDIS_VERSION Zydis "[0-9]+\\.[0-9]+")
