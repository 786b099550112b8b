// A method's profile as the application cache keeps it. It names only classes with a fixed address.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/code/profile.h"

namespace minispot {

struct SavedProfile {
  struct Trap {
    uint16_t bci;
    uint16_t reason;
  };

  void transfer(auto& archive) { archive(invocations, back_edges, sites, throwing_bcis, traps); }

  int64_t invocations = 0;
  int64_t back_edges = 0;
  std::vector<uint32_t> sites;
  std::vector<uint16_t> throwing_bcis;
  std::vector<Trap> traps;
};

// The method has a profile.
SavedProfile save_profile(const MethodBody& body);
// Each site keeps whichever of the two has seen more. Saved classes that are not linked yet are left out.
void merge_profile(MethodBody& body, SavedProfile saved);

}  // namespace minispot
