# `cmake --install` and `cpack`. The tree can be moved: the programs find lib/minispot relative to themselves.

set(programs minispot jtreg-lite minispot-explain)
install(TARGETS ${programs} RUNTIME DESTINATION bin)
install(TARGETS jvm LIBRARY DESTINATION lib/minispot)
# The boot images; and the training classes, with which a machine with another processor or JDK makes one of its own.
# The JDK homes belong to this machine's JDKs.
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/minispot DESTINATION lib PATTERN libjvm.so EXCLUDE PATTERN homes EXCLUDE)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION share/doc/minispot)
install(DIRECTORY docs examples DESTINATION share/doc/minispot PATTERN man EXCLUDE)

foreach(program IN LISTS programs)
  set(template ${PROJECT_SOURCE_DIR}/docs/man/${program}.1.in)
  set(page ${PROJECT_BINARY_DIR}/man/${program}.1.gz)
  add_custom_command(OUTPUT ${page}
    COMMAND ${CMAKE_COMMAND} -D PROGRAM=$<TARGET_FILE:${program}> -D VERSION=${PROJECT_VERSION} -D TEMPLATE=${template}
            -D PAGE=${PROJECT_BINARY_DIR}/man/${program}.1 -P ${PROJECT_SOURCE_DIR}/cmake/manual_page.cmake
    DEPENDS ${program} ${template} cmake/manual_page.cmake)
  list(APPEND pages ${page})
endforeach()
add_custom_target(manual-pages ALL DEPENDS ${pages})
install(FILES ${pages} DESTINATION share/man/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The minispot project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Java virtual machine that explains its decisions")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "minispot runs Java 17, 21 and 25 programs on the installed OpenJDK class\n"
    "library, with java's command line. It comes with jtreg-lite, which compares it\n"
    "with another JVM, and minispot-explain, which shows what its compilers did.")
string(JOIN "" CPACK_DEBIAN_PACKAGE_DESCRIPTION ${CPACK_DEBIAN_PACKAGE_DESCRIPTION})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION java)
# libzip, zlib and Zydis are opened on first use, so no tool would find them. jtreg-lite needs javac.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libc6 (>= 2.36), libgcc-s1, libstdc++6 (>= 12), libzip${LIBZIP_VERSION}, libzydis${ZYDIS_VERSION}, zlib1g, "
    "default-jdk-headless | openjdk-17-jdk-headless | openjdk-21-jdk-headless | openjdk-25-jdk-headless | java17-sdk-headless")
string(JOIN "" CPACK_DEBIAN_PACKAGE_DEPENDS ${CPACK_DEBIAN_PACKAGE_DEPENDS})
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS graphviz)
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/cmake/debian/*)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
