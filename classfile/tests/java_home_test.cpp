#include "classfile/java_home.h"

#include <doctest/doctest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace minispot {
namespace {

namespace fs = std::filesystem;

// A machine of its own, whose JDKs borrow the real one's classes. None has a `release` file.
class Machine {
 public:
  Machine() {
    fs::create_directories(folder_ / "installed");
    search.java_home = search.path = "";
    search.installed_folder = folder_ / "installed";
  }
  Machine(const Machine&) = delete;
  ~Machine() { fs::remove_all(folder_); }

  std::string add_jdk(const std::string& name) const {
    const fs::path home = add_launcher(name);
    fs::create_symlink(choose_jdk().jdk.home + "/lib/modules", home / "lib/modules");
    return home;
  }

  std::string add_jdk_8(const std::string& name) const {
    const fs::path home = add_launcher(name);
    std::ofstream(home / "lib/rt.jar").put('x');
    return home;
  }

  JdkSearch search;

 private:
  fs::path add_launcher(const std::string& name) const {
    fs::path home = folder_ / name;
    fs::create_directories(home / "bin");
    fs::create_directories(home / "lib");
    std::ofstream(home / "bin/java").put('x');
    fs::permissions(home / "bin/java", fs::perms::owner_all);
    return home;
  }

  fs::path folder_ = fs::canonical(fs::temp_directory_path()) / ("minispot-jdks-" + std::to_string(getpid()));
};

bool mentions(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

}  // namespace

TEST_CASE_FIXTURE(Machine, "JAVA_HOME comes before PATH, and that before what is installed") {
  const std::string installed = add_jdk("installed/one");
  const std::string on_path = add_jdk("on path");
  const std::string named = add_jdk("named");
  CHECK(choose_jdk(search).jdk.home == installed);
  search.path = "/no/such/folder:" + on_path + "/bin";
  CHECK(choose_jdk(search).jdk.home == on_path);
  search.java_home = named + "/";
  CHECK(choose_jdk(search).jdk.home == named);
  CHECK(choose_jdk(search).jdk.release == choose_jdk().jdk.release);
  CHECK(choose_jdk(search).error.empty());
}

TEST_CASE_FIXTURE(Machine, "another release is refused by name, with one that would do") {
  const std::string installed = add_jdk("installed/one");
  search.path = add_jdk_8("old") + "/bin";
  CHECK(mentions(choose_jdk(search).error, "The java on PATH"));
  search.java_home = add_jdk_8("older");
  CHECK(mentions(choose_jdk(search).error, "is JDK 8 or older"));
  CHECK(mentions(choose_jdk(search).error, "JAVA_HOME=" + installed));
}

TEST_CASE_FIXTURE(Machine, "a JAVA_HOME that is no JDK is reported") {
  search.java_home = "/no/such/folder";
  CHECK(mentions(choose_jdk(search).error, "JAVA_HOME (/no/such/folder) is not a JDK"));
  const std::string installed = add_jdk("installed/one");
  CHECK(choose_jdk(search).error.empty());
  CHECK(mentions(choose_jdk(search).warning, "using " + installed));
}

}  // namespace minispot
