#include <doctest/doctest.h>

#include "heap/mutator.h"

using namespace minispot;

TEST_CASE("a handle stack grows without moving its slots, and is cut back by its top alone") {
  constexpr size_t kCount = 5000;
  HandleStack stack;
  std::vector<Ref*> slots;
  std::vector<Ref*> tops;
  for (size_t i = 0; i < kCount; i++) {
    tops.push_back(stack.top);
    slots.push_back(stack.push(nullptr));
    *slots.back() = i;
  }
  for (size_t size = kCount - 1; size-- > 0;) {
    stack.top = tops[size];
    if (size % 128 != 0) continue;
    size_t visited = 0;
    stack.visit([&](Ref& slot) { REQUIRE((&slot == slots[visited] && slot == visited++)); });
    REQUIRE(visited == size);
  }
}
