#include "launcher/launcher.h"

int main(int argc, char** argv) { return minispot_main(argc, argv); }
