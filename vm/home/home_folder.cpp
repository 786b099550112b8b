#include "vm/home/home_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <set>

#include "base/descriptor_owner.h"
#include "base/whole_file.h"
#include "classfile/java_home.h"
#include "vm/vm_library.h"

namespace minispot {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

// A link whose target is the fingerprint, so that one call reads it. It is made last.
constexpr const char* kStamp = ".made-from";
constexpr const char* kDraft = ".draft";
constexpr auto kReadable = fs::perms{0644};
constexpr auto kRunnable = fs::perms{0755};
// Until then its JDK may be on a disk that is not mounted, or in another container.
constexpr std::chrono::days kTimeToAbandon{30};

// Keeps out other processes that would update the folder, while the result lives.
DescriptorOwner lock_folder(const fs::path& folder) {
  DescriptorOwner lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  TEMP_FAILURE_RETRY(flock(lock.get(), LOCK_EX));
  return lock;
}

// Empty if it is no link.
fs::path target_of(const fs::path& link) {
  std::error_code ignored;
  return fs::read_symlink(link, ignored);
}

std::string contents_of(const fs::path& file) { return read_whole_file(file).value_or(""); }

Names names_in(const fs::path& folder) {
  Names names;
  if (!fs::exists(folder)) return names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) names.insert(entry.path().filename());
  return names;
}

fs::path fresh_draft_of(const fs::path& file) {
  fs::path draft = file.parent_path() / kDraft;
  fs::remove(draft);
  return draft;
}

void put_link(const fs::path& link, const fs::path& target) {
  if (target_of(link) == target) return;
  const fs::path draft = fresh_draft_of(link);
  fs::create_symlink(target, draft);
  fs::rename(draft, link);
}

void put_file(const fs::path& file, const std::string& contents, fs::perms permissions) {
  if (fs::symlink_status(file).permissions() == permissions && contents_of(file) == contents) return;
  const fs::path draft = fresh_draft_of(file);
  std::ofstream stream;
  stream.exceptions(std::ios::failbit | std::ios::badbit);
  stream.open(draft, std::ios::binary);
  stream << contents;
  stream.close();
  fs::permissions(draft, permissions);
  fs::rename(draft, file);
}

// Links each entry of `original` but those that `folder` has of its `own`, and removes the links to what is gone.
void mirror(const fs::path& original, const fs::path& folder, const Names& own) {
  const Names wanted = names_in(original);
  for (const std::string& name : wanted) {
    if (!own.contains(name)) put_link(folder / name, original / name);
  }
  for (const std::string& name : names_in(folder)) {
    if (!wanted.contains(name) && target_of(folder / name) == original / name) fs::remove(folder / name);
  }
}

}  // namespace

void make_readable_folder(const fs::path& folder) {
  if (fs::is_directory(folder)) return;
  make_readable_folder(folder.parent_path());
  // Never for a moment may others write to it.
  if (mkdir(folder.c_str(), S_IRWXU) == 0) return fs::permissions(folder, kRunnable);
  if (errno != EEXIST) throw std::system_error(errno, std::generic_category());
}

bool HomeFolder::is_complete() const { return !target_of(path_ / kStamp).empty(); }

bool HomeFolder::is_current() const { return target_of(path_ / kStamp) == fingerprint(); }

bool HomeFolder::is_abandoned() const {
  const bool is_whole = fs::exists(path_ / kBaseJdkLink) && fs::exists(path_ / "lib/server/libjvm.so");
  return !is_whole && fs::file_time_type::clock::now() - fs::last_write_time(path_) > kTimeToAbandon;
}

bool HomeFolder::update() const {
  try {
    make_readable_folder(path_);
    const DescriptorOwner lock = lock_folder(path_);
    const std::string made_from = fingerprint();
    put_link(path_ / kBaseJdkLink, jdk_);
    mirror(jdk_, path_, {"bin", "lib"});
    update_libraries();
    update_launchers();
    // A file system may be mounted with `noexec`.
    if (fs::exists(path_ / "bin/java") && access((path_ / "bin/java").c_str(), X_OK) != 0) return false;
    put_link(path_ / kStamp, made_from);
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

// An update replaces the classes, and a further package adds to the folders.
std::string HomeFolder::fingerprint() const {
  std::string facts = MINISPOT_VERSION + jdk_.native();
  for (const char* part : {"", "/bin", "/lib", "/lib/modules"}) {
    struct stat status {};
    stat((jdk_.native() + part).c_str(), &status);
    facts += fmt::format(" {}.{}", status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    if (S_ISREG(status.st_mode)) facts += fmt::format(" {}", status.st_size);
  }
  return fmt::format("{:016x}", std::hash<std::string>{}(facts));
}

// A home in minispot's own tree moves with it.
fs::path HomeFolder::link_to_vm() const {
  const fs::path library = vm_library_path();
  const bool is_in_tree = path_.native().starts_with(vm_library_folder() + "/");
  return is_in_tree ? library.lexically_relative(path_ / "lib/server") : library;
}

void HomeFolder::update_launchers() const {
  const fs::path originals = jdk_ / "bin";
  const fs::path copies = path_ / "bin";
  make_readable_folder(copies);
  for (const std::string& name : names_in(originals)) {
    if (fs::is_regular_file(originals / name)) put_file(copies / name, contents_of(originals / name), kRunnable);
  }
  for (const std::string& name : names_in(copies)) {
    if (!fs::exists(originals / name)) fs::remove(copies / name);
  }
}

void HomeFolder::update_libraries() const {
  const fs::path server = path_ / "lib/server";
  make_readable_folder(server);
  mirror(jdk_ / "lib", path_ / "lib", {"server", "jvm.cfg"});
  // The JDK's own list may name other VMs.
  put_file(path_ / "lib/jvm.cfg", "-server KNOWN\n-client IGNORE\n", kReadable);
  put_link(server / "libjvm.so", link_to_vm());
  if (const fs::path signals = jdk_ / "lib/server/libjsig.so"; fs::exists(signals)) {
    put_link(server / "libjsig.so", signals);
  }
}

}  // namespace minispot
