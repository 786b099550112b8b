#include "explain/tool/graph_layout.h"

#include <fmt/core.h>

#include <fstream>
#include <sstream>

#include "base/scratch_folder.h"
#include "base/text.h"
#include "explain/tool/processes.h"
#include "explain/tool/records.h"

namespace minispot::explain {
namespace {

constexpr size_t kMostBlocksInDrawing = 150;
constexpr size_t kMostBlocksInAll = 10'000;
constexpr double kPixelsPerInch = 72;
constexpr double kPadding = 12;
// The page's style sheet sets its text to these.
constexpr size_t kMostColumnsDrawn = 76;
constexpr double kCharacterWidth = 6.7;
constexpr double kLineHeight = 15;

// "B3" of "B3: <- B1" and of "B3 (0.5)"
std::string_view first_word(std::string_view text) { return text.substr(0, text.find_first_of(": ")); }

Point size_for(const std::vector<std::string>& lines) {
  size_t columns = 0;
  for (const std::string& line : lines) columns = std::max(columns, std::min(line.size(), kMostColumnsDrawn));
  return {static_cast<double>(columns) * kCharacterWidth + kPadding,
          static_cast<double>(lines.size()) * kLineHeight + kPadding};
}

void write_dot(const Drawing& drawing, std::ostream& out) {
  out << "digraph { graph [ranksep=0.35, nslimit=4, mclimit=0.5]; node [shape=box, fixedsize=true, label=\"\"];\n";
  for (size_t i = 0; i < drawing.blocks.size(); i++) {
    const Point size = drawing.blocks[i].size;
    out << fmt::format("{} [width={:.3f}, height={:.3f}];\n", i, size.x / kPixelsPerInch, size.y / kPixelsPerInch);
  }
  for (const DrawnEdge& edge : drawing.edges) out << fmt::format("{} -> {} [arrowhead=none];\n", edge.from, edge.to);
  out << "}\n";
}

// One graph of Graphviz's format "plain", which counts inches from the bottom left.
void read_plain(Drawing& drawing, std::istream& in) {
  const auto read_point = [&](std::istream& words) {
    Point inches;
    words >> inches.x >> inches.y;
    return Point{inches.x * kPixelsPerInch, drawing.size.y - inches.y * kPixelsPerInch};
  };
  drawing.edges.clear();
  for (std::string line; std::getline(in, line) && line != "stop";) {
    std::istringstream words(line);
    std::string kind;
    size_t number = 0;  // The scale, the block, or the block that the edge leaves.
    words >> kind >> number;
    if (kind == "graph") {
      words >> drawing.size.x >> drawing.size.y;
      drawing.size = {drawing.size.x * kPixelsPerInch, drawing.size.y * kPixelsPerInch};
    } else if (kind == "node") {
      drawing.blocks.at(number).centre = read_point(words);
    } else if (kind == "edge") {
      DrawnEdge& edge = drawing.edges.emplace_back(DrawnEdge{number, 0, {}});
      size_t points = 0;
      words >> edge.to >> points;
      while (points-- > 0) edge.spline.push_back(read_point(words));
    }
  }
}

}  // namespace

Drawing::Drawing(std::string_view graph_text) {
  constexpr std::string_view kArrow = "-> ";
  std::map<std::string_view, size_t> block_named;
  std::vector<std::pair<size_t, std::string_view>> exits;
  for (std::string_view line : split(graph_text, '\n')) {
    if (line.starts_with('B')) {
      block_named[first_word(line)] = blocks.size();
      blocks.emplace_back();
    }
    line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
    if (blocks.empty() || line.empty()) continue;
    blocks.back().lines.emplace_back(line);
    if (line.starts_with(kArrow)) exits.emplace_back(blocks.size() - 1, first_word(line.substr(kArrow.size())));
  }
  for (DrawnBlock& block : blocks) block.size = size_for(block.lines);
  for (const auto& [from, target] : exits) {
    if (block_named.contains(target)) edges.push_back({from, block_named[target], {}});
  }
}

void place(std::span<Drawing* const> drawings) {
  std::vector<Drawing*> chosen;
  size_t blocks = 0;
  for (Drawing* drawing : drawings) {
    if (drawing->blocks.size() > kMostBlocksInDrawing || blocks > kMostBlocksInAll) continue;
    blocks += drawing->blocks.size();
    chosen.push_back(drawing);
  }
  if (chosen.empty()) return;

  const ScratchFolder folder;
  const std::string input_path = folder.path() / "graphs.dot";
  const std::string output_path = folder.path() / "graphs.plain";
  std::ofstream input(input_path);
  for (const Drawing* drawing : chosen) write_dot(*drawing, input);
  input.close();
  if (run_process({"dot", "-q", "-Tplain", input_path}, output_path) != 0) throw Failure("'dot' failed");
  std::ifstream output(output_path);
  for (Drawing* drawing : chosen) read_plain(*drawing, output);
}

}  // namespace minispot::explain
