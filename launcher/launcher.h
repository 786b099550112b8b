// The `minispot` command. It lives in libjvm.so, so that the program itself needs no C++ library of its own.
#pragma once

// Takes what `java` takes, and returns the exit code.
extern "C" __attribute__((visibility("default"))) int minispot_main(int argc, char** argv);
