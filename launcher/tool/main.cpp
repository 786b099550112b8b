#include <cstdio>
#include <cstdlib>

#include "launcher/launcher.h"

int main(int argc, char** argv) {
  const int exit_code = minispot_main(argc, argv);
  // Daemon and compiler threads may still use the VM's globals, so their destructors must not run.
  std::fflush(nullptr);
  std::_Exit(exit_code);
}
