// What is in a JDK home of minispot's: a folder in the shape of an installed JDK, whose programs run on this VM.
//
//     base-jdk                  a link to the JDK
//     bin/*                     copies, since a launcher finds its VM from its own real path
//     lib/server/libjvm.so      a link to this VM
//     lib/*, conf, release…     links to the JDK's
#pragma once

#include <filesystem>
#include <string>

namespace minispot {

class HomeFolder {
 public:
  // Neither path has a link in it.
  HomeFolder(std::filesystem::path path, std::filesystem::path jdk) : path_(std::move(path)), jdk_(std::move(jdk)) {}

  const std::filesystem::path& path() const { return path_; }
  // Whether it was ever completed. It then runs, though it may lack what an update has added to the JDK.
  bool is_complete() const;
  // Whether the JDK is also as it was then. It takes a few system calls.
  bool is_current() const;
  // Whether its JDK or its VM is gone, and it has not changed for a long time.
  bool is_abandoned() const;

  // Makes what is missing or differs, and removes what the JDK has lost. Each file is replaced whole, so programs may
  // run from the folder meanwhile, and other processes may do the same. False if the folder is of no use.
  bool update() const;

 private:
  std::string fingerprint() const;
  std::filesystem::path link_to_vm() const;
  void update_launchers() const;
  void update_libraries() const;

  std::filesystem::path path_;
  std::filesystem::path jdk_;
};

// With its parents. Others may read it, whatever the umask is. Throws std::system_error.
void make_readable_folder(const std::filesystem::path& folder);

}  // namespace minispot
