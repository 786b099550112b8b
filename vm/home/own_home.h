// Finds or makes the folder that `java.home` names, so that the VMs which a program starts from there are minispot too.
#pragma once

#include <string>

namespace minispot {

// The JDK, jlink runtime or home of minispot's that this VM was loaded from, or else whose launcher has loaded it.
// Empty if there is none.
std::string home_that_loaded_vm();

enum class HomeCheck {
  Quick,      // for each start: has the JDK changed?
  EveryFile,  // also mends a home that was damaged
};

// `jdk` has no links in its path. Gives the JDK itself if this VM lies in it. Empty if no home can be made.
std::string own_home_for(const std::string& jdk, HomeCheck check);
// Why there is none.
std::string describe_lack_of_home();

}  // namespace minispot
