#include "jtreg-lite/java/javac.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <future>
#include <thread>

#include "jtreg-lite/support/error.h"
#include "jtreg-lite/support/process.h"
#include "jtreg-lite/support/resources.h"

namespace minispot::jtreg {
namespace {

std::array<int, 2> open_socket_pair() {
  std::array<int, 2> ends{};
  return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? ends : std::array{-1, -1};
}

}  // namespace

// The other end of CompileServer.java.
class Javac::Server {
 public:
  explicit Server(const Path& jdk, std::array<int, 2> ends = open_socket_pair())
      : our_end_(ends[0], "a socket"), its_end_(ends[1], "a socket") {
    const Path source = folder_.path() / "CompileServer.java";
    write_file(source, kCompileServerSource);
    // The locale lets javac open files of any name. VM messages must stay out of the answers.
    const Words words = {find_program("env"), "LC_ALL=C.UTF-8",
                         jdk / "bin/java",    "-XX:TieredStopAtLevel=1",
                         "-XX:+UseSerialGC",  "-Xss16m",
                         "-Xmn128m",          "-XX:+DisplayVMOutputToStderr",
                         "-Xlog:disable",     source};
    // A child dies with the thread that started it, and the caller may be a short-lived worker.
    keeper_ = std::thread([this, words] {
      try {
        const Descriptor errors(creat(errors_file().c_str(), S_IRUSR | S_IWUSR), errors_file().string());
        const Child child(words, ".", its_end_.number(), its_end_.number(), errors.number());
        its_end_.close();
        stop_.get_future().wait();
      } catch (const Error&) {
        its_end_.close();  // `receive` reports it.
      }
    });
  }

  ~Server() {
    stop_.set_value();
    keeper_.join();
  }

  Result compile(const Words& arguments) {
    std::string request = std::to_string(arguments.size()) + '\0';
    for (const std::string& argument : arguments) request += argument + '\0';
    send(our_end_.number(), request.data(), request.size(), MSG_NOSIGNAL);
    return {.succeeded = receive() == "0", .messages = receive()};
  }

 private:
  Path errors_file() const { return folder_.path() / "errors"; }

  std::string receive() {
    std::string text;
    for (char letter = 0; read(our_end_.number(), &letter, 1) == 1; text += letter) {
      if (letter == 0) return text;
    }
    fail("javac stopped:\n{}", read_file(errors_file()));
  }

  ScratchFolder folder_;
  Descriptor our_end_;
  Descriptor its_end_;
  std::promise<void> stop_;
  std::thread keeper_;
};

const Jdk& chosen_jdk() {
  static const JdkChoice choice = choose_jdk();
  if (!choice.error.empty()) fail("{}", choice.error);
  return choice.jdk;
}

Path find_jdk() {
  const Path home = chosen_jdk().home;
  if (!fs::exists(home / "bin/javac")) fail("{} has no javac. Install a whole JDK, or set JAVA_HOME", home.string());
  return home;
}

Javac::Javac(Path jdk) : jdk_(std::move(jdk)) {}

Javac::~Javac() = default;

Javac::Result Javac::compile(const Words& arguments) {
  const std::lock_guard lock(mutex_);
  if (!server_) server_ = std::make_unique<Server>(jdk_);
  return server_->compile(concat({{"-encoding", "UTF-8"}, arguments}));
}

void Javac::compile_or_fail(const Words& arguments) {
  const Result result = compile(arguments);
  if (!result.succeeded) fail<BuildError>("it does not compile\n{}", result.messages);
}

}  // namespace minispot::jtreg
