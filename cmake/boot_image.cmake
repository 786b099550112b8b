# The boot images, which the VM itself makes from the training classes: one for each supported release that is installed.

find_program(JAVAC javac PATHS ${JNI_INCLUDE}/../bin NO_DEFAULT_PATH REQUIRED)
file(GLOB training_sources CONFIGURE_DEPENDS image/training/*.java)
set(library_folder ${PROJECT_BINARY_DIR}/lib/minispot)
set(training ${library_folder}/training)

add_custom_command(OUTPUT ${training}/Training.class
  COMMAND rm -rf ${training} ${library_folder}/boot-*.image
  COMMAND ${JAVAC} --release 17 -encoding UTF-8 -d ${training} ${training_sources}
  DEPENDS ${training_sources})
add_custom_target(training-classes DEPENDS ${training}/Training.class)
# No date tells that a JDK has been installed or updated, since a package's files keep those of its own build. So each
# build asks the VM whether its images still fit.
add_custom_target(boot-image ALL
  COMMAND ${PROJECT_SOURCE_DIR}/cmake/make-boot-images $<TARGET_FILE:minispot>
  DEPENDS minispot jvm training-classes
  COMMENT "Checking that the boot images fit the JDKs")
# AddressSanitizer leaves too few addresses for the heap that making an image needs.
if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
  set_target_properties(boot-image PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
