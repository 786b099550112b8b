// The JDK's compiler, kept running between compilations.
#pragma once

#include <memory>
#include <mutex>

#include "classfile/java_home.h"
#include "jtreg-lite/support/files.h"
#include "jtreg-lite/support/text.h"

namespace minispot::jtreg {

// The one that minispot runs on.
const Jdk& chosen_jdk();
// Its home, which has a compiler.
Path jdk_home();

class Javac {
 public:
  struct Result {
    bool succeeded;
    std::string messages;
  };

  Javac();
  ~Javac();

  // Any thread may call it.
  Result compile(const Words& arguments);
  // Fails with javac's messages.
  void compile_or_fail(const Words& arguments);

 private:
  class Server;

  std::mutex mutex_;
  std::unique_ptr<Server> server_;  // Started on first use.
};

}  // namespace minispot::jtreg
