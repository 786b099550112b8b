// Finds which instruction pushed each slot of the operand stack.
//
//     bci                        sources before it
//     0  aload_0                 []
//     1  getfield nodes          [0]
//     4  iload_1                 [1]
//     5  aaload                  [1, 4]
//     6  getfield next           [5]       so its object is what 5 made of 1 and 4: this.nodes[i]
//
// A forward flow analysis. Where paths disagree, the source is unknown. It passes over the code again only if the last
// pass reached a new instruction, so it ends. Needs: verified code. After HotSpot's bytecodeUtils.cpp (JEP 358).
#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace minispot {

struct MethodBody;

inline constexpr int kUnknownSource = -1;

// What is known before an instruction.
struct Provenance {
  static constexpr int kTrackedLocals = 64;

  void merge(const Provenance& other);
  bool may_be_written(int local) const { return local >= kTrackedLocals || (written_locals >> local & 1) != 0; }

  std::vector<int> sources;     // For each slot of the operand stack, the bci that pushed it.
  uint64_t written_locals = 0;  // A parameter that was written no longer has its name.
};

// By bci. It stops when it reaches `goal`, so back edges that come later do not count, as on HotSpot.
std::map<int, Provenance> find_provenances(const MethodBody& body, int goal);

}  // namespace minispot
