// Places the blocks of C2's graphs, and routes their edges, with Graphviz. Graphviz is told only sizes and numbers;
// the page draws the text.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace minispot::explain {

// In pixels, from the top left.
struct Point {
  double x = 0;
  double y = 0;
};

struct DrawnBlock {
  std::vector<std::string> lines;  // The first is its heading.
  Point centre;
  Point size;
};

struct DrawnEdge {
  size_t from = 0;
  size_t to = 0;
  std::vector<Point> spline;  // A start, then three points for each cubic curve.
};

struct Drawing {
  // From the text that PrintIdeal shows.
  explicit Drawing(std::string_view graph_text);

  std::vector<DrawnBlock> blocks;
  std::vector<DrawnEdge> edges;
  Point size;  // Zero until it is placed.
};

// Places the first ones, for as long as a few seconds allow, and skips those too large to take in at a glance.
// Throws Failure if Graphviz does not run.
void place(std::span<Drawing* const> drawings);

}  // namespace minispot::explain
