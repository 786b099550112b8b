#include "base/control_group.h"

#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>

#include "base/sizes.h"

using namespace minispot;

namespace {

// A folder that stands for both /proc/self and /sys/fs/cgroup.
class MockSystem {
 public:
  MockSystem() { REQUIRE(mkdtemp(folder_.data()) != nullptr); }
  MockSystem(const MockSystem&) = delete;
  ~MockSystem() { std::filesystem::remove_all(folder_); }

  void append(const std::string& name, const std::string& line) {
    const std::filesystem::path path = folder_ + "/" + name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path, std::ios::app) << line << '\n';
  }
  void mount(const std::string& root, const std::string& name, const std::string& type_and_controllers) {
    append("mountinfo", "30 23 0:26 " + root + " " + folder_ + "/" + name + " rw shared:4 - " + type_and_controllers);
  }
  ControlGroups groups() const { return ControlGroups(folder_); }

 private:
  std::string folder_ = std::filesystem::temp_directory_path() / "cgroup-XXXXXX";
};

}  // namespace

TEST_CASE("without control groups there is no limit") {
  const MockSystem system;
  CHECK(system.groups().memory_limit() == ControlGroups::kUnlimited);
  CHECK(system.groups().processor_limit() == ControlGroups::kUnlimited);
}

TEST_CASE("in version 2 the least limit on the way to the process's group counts") {
  MockSystem system;
  system.append("cgroup", "0::/slice/app");
  system.mount("/", "the\\040tree", "cgroup2 cgroup2 rw");
  system.append("the tree/slice/memory.max", "536870912");
  system.append("the tree/slice/cpu.max", "max 100000");
  system.append("the tree/slice/app/memory.max", "max");
  system.append("the tree/slice/app/cpu.max", "250000 100000");
  system.append("the tree/slice/other/memory.max", "4096");
  CHECK(system.groups().memory_limit() == 512 * kMiB);
  CHECK(system.groups().processor_limit() == 3);
}

TEST_CASE("version 1 has a tree for each controller, and wins over an empty version 2") {
  MockSystem system;
  system.append("cgroup", "5:cpuset:/\n4:cpu,cpuacct:/a:b\n3:memory:/docker/id\n0::/");
  system.mount("/", "unified", "cgroup2 cgroup2 rw");
  system.mount("/", "cpuset", "cgroup cgroup rw,cpuset");
  system.mount("/", "cpu", "cgroup cgroup rw,cpu,cpuacct");
  system.mount("/docker/id", "memory", "cgroup cgroup rw,memory");
  system.append("cpu/cpu.cfs_quota_us", "-1");
  system.append("cpu/a:b/cpu.cfs_quota_us", "50000");
  system.append("cpu/a:b/cpu.cfs_period_us", "100000");
  system.append("memory/memory.limit_in_bytes", "1073741824");
  CHECK(system.groups().processor_limit() == 1);
  CHECK(system.groups().memory_limit() == kGiB);

  system.append("memory/memory.stat", "cache 0\nhierarchical_memory_limit 268435456\nrss 0");
  CHECK(system.groups().memory_limit() == 256 * kMiB);
}
