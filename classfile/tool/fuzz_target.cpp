// libFuzzer's entry into the parser and the verifier. scripts/fuzz-class-files builds and runs it.
#include "classfile/tests/exercise.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  minispot::exercise_class_file({data, size});
  return 0;
}
