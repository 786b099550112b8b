// The limits of a process's control groups (cgroups, version 1 or 2), which is how a container or systemd sets them.
// A group is bound by its own limit and by those of all the groups above it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace minispot {

class ControlGroups {
 public:
  static constexpr int64_t kUnlimited = INT64_MAX;

  // Has no limits.
  ControlGroups() = default;
  // `process` is a folder such as /proc/self, with the files `cgroup` and `mountinfo`.
  explicit ControlGroups(const std::string& process);

  // These read the limits anew.
  int64_t memory_limit() const;
  // The processors that the quota of time amounts to, rounded up.
  int64_t processor_limit() const;

  struct Hierarchy {
    std::vector<std::string> folders;  // From the topmost group that is mounted, down to the process's own.
    bool is_version_2 = false;
    bool has_hidden_ancestors = false;
  };

 private:
  Hierarchy memory_;
  Hierarchy processors_;
};

}  // namespace minispot
