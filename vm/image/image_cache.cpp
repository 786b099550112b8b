#include "vm/image/image_cache.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <glob.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <ctime>
#include <span>
#include <vector>

#include "vm/image/vm_library.h"

namespace minispot::image {
namespace {

// An image and its log, for each of a few builds or JDKs.
constexpr size_t kKeptFiles = 8;
constexpr time_t kSecondsBetweenFailures = 3600;
constexpr int kBackgroundNiceness = 10;

void make_folders(const std::string& path) {
  for (size_t slash = path.find('/', 1); slash != std::string::npos; slash = path.find('/', slash + 1)) {
    mkdir(path.substr(0, slash).c_str(), S_IRWXU);
  }
}

// This also takes the drafts of processes that were killed.
void remove_old_images() {
  glob_t found{};
  std::vector<std::pair<time_t, std::string>> files;
  glob((cache_folder() + "/boot-*").c_str(), 0, nullptr, &found);
  for (const char* path : std::span(found.gl_pathv, found.gl_pathc)) {
    struct stat status {};
    if (lstat(path, &status) == 0) files.emplace_back(status.st_mtime, path);
  }
  globfree(&found);
  std::ranges::sort(files, std::greater());
  for (size_t i = kKeptFiles; i < files.size(); i++) unlink(files[i].second.c_str());
}

// Only a failure leaves something in the log.
bool has_failed_lately(int log) {
  struct stat status {};
  return fstat(log, &status) != 0 || (status.st_size != 0 && time(nullptr) - status.st_mtime < kSecondsBetweenFailures);
}

// The process belongs to no parent and no terminal, and holds none of the program's files, such as its pipes.
void start_detached(const char* const* arguments, const char* const* environment, int log) {
  const pid_t child = fork();
  if (child > 0) waitpid(child, nullptr, 0);
  if (child != 0) return;
  setsid();
  if (fork() == 0) {
    for (int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(log, standard);
    closefrom(STDERR_FILENO + 1);
    setpriority(PRIO_PROCESS, 0, kBackgroundNiceness);
    execve(arguments[0], const_cast<char* const*>(arguments), const_cast<char* const*>(environment));
  }
  _exit(EXIT_SUCCESS);
}

}  // namespace

std::string cache_folder() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  if (cache != nullptr && cache[0] == '/') return fmt::format("{}/minispot", cache);
  const char* home = std::getenv("HOME");
  return home != nullptr && home[0] == '/' ? fmt::format("{}/.cache/minispot", home) : "";
}

std::string cached_image_path(const std::string& key) {
  const std::string folder = cache_folder();
  return folder.empty() ? "" : fmt::format("{}/boot-{:016x}.image", folder, std::hash<std::string>{}(key));
}

// The log is also the lock, which the new process inherits and holds until it ends.
void remake_in_background(const std::string& path, const std::string& java_home) {
  make_folders(path);
  const int log = open((path + ".log").c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR);
  if (log < 0) return;
  if (flock(log, LOCK_EX | LOCK_NB) == 0 && !has_failed_lately(log) && ftruncate(log, 0) == 0) {
    remove_old_images();
    const std::string launcher = vm_library_folder() + "/../../bin/minispot";
    const std::string output = "-XX:BootImage=" + path;
    const std::string jdk = "JAVA_HOME=" + java_home;
    const char* arguments[] = {launcher.c_str(), "-Xshare:dump", output.c_str(), nullptr};
    const char* environment[] = {jdk.c_str(), nullptr};
    start_detached(arguments, environment, log);
  }
  close(log);
}

}  // namespace minispot::image
