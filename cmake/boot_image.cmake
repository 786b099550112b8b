# The boot image, which the VM itself makes: a training run writes the recipe, and -Xshare:dump follows it.

find_program(JAVAC javac PATHS ${JNI_INCLUDE}/../bin NO_DEFAULT_PATH REQUIRED)
file(GLOB training_sources CONFIGURE_DEPENDS vm/image/training/*.java)
set(training ${PROJECT_BINARY_DIR}/lib/minispot/training)
set(boot_image ${PROJECT_BINARY_DIR}/lib/minispot/boot.image)
# The builder's locale and options must not reach the image.
set(plain_minispot ${CMAKE_COMMAND} -E env --unset=JAVA_TOOL_OPTIONS --unset=_JAVA_OPTIONS --unset=JDK_JAVA_OPTIONS
    LC_ALL=C.UTF-8 $<TARGET_FILE:minispot>)

add_custom_command(OUTPUT ${training}/Training.class
  COMMAND ${JAVAC} --release 17 -encoding UTF-8 -d ${training} ${training_sources}
  DEPENDS ${training_sources})
# Interpreted and counted throughout, so that the recipe does not depend on timing.
add_custom_command(OUTPUT ${training}/recipe
  COMMAND ${plain_minispot} -Xshare:off -XX:CompileThresholdScaling=1000000 -XX:BootImageListOutput=${training}/recipe
          -cp ${training} Training ${PROJECT_BINARY_DIR} > ${PROJECT_BINARY_DIR}/training.log
  DEPENDS minispot jvm ${training}/Training.class)
add_custom_command(OUTPUT ${boot_image}
  COMMAND ${plain_minispot} -Xshare:dump
  DEPENDS jvm ${training}/recipe)
# No date tells that the JDK has been updated, since a package's files keep those of its own build. So each build asks
# the VM whether its image still fits.
add_custom_target(boot-image ALL
  COMMAND ${plain_minispot} -Xshare:on -XX:BootImage=${boot_image} -version 2> /dev/null || ${plain_minispot} -Xshare:dump
  DEPENDS ${boot_image}
  COMMENT "Checking that the boot image fits the JDK")
# AddressSanitizer leaves too few addresses for the heap that making an image needs.
if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
  set_target_properties(boot-image PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
