# The boot image, which the VM itself makes: a training run writes the recipe, and -Xshare:dump follows it.

find_program(JAVAC javac PATHS ${JNI_INCLUDE}/../bin NO_DEFAULT_PATH REQUIRED)
file(GLOB training_sources CONFIGURE_DEPENDS vm/image/training/*.java)
set(training ${PROJECT_BINARY_DIR}/lib/minispot/training)
set(boot_image ${PROJECT_BINARY_DIR}/lib/minispot/boot.image)

add_custom_command(OUTPUT ${training}/Training.class
  COMMAND ${JAVAC} --release 17 -encoding UTF-8 -d ${training} ${training_sources}
  DEPENDS ${training_sources})
# Interpreted and counted throughout, so that the recipe does not depend on timing.
add_custom_command(OUTPUT ${training}/recipe
  COMMAND minispot -Xshare:off -XX:CompileThresholdScaling=1000000 -XX:BootImageListOutput=${training}/recipe
          -cp ${training} Training ${PROJECT_BINARY_DIR} > ${PROJECT_BINARY_DIR}/training.log
  DEPENDS jvm ${training}/Training.class)
add_custom_command(OUTPUT ${boot_image}
  COMMAND minispot -Xshare:dump
  DEPENDS jvm ${training}/recipe)
add_custom_target(boot-image ALL DEPENDS ${boot_image})
