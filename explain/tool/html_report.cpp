#include "explain/tool/html_report.h"

#include <fmt/core.h>

#include <set>

#include "base/sizes.h"
#include "explain/tool/event_fields.h"
#include "explain/tool/graph_layout.h"
#include "explain/tool/overview.h"
#include "explain/tool/phrases.h"
#include "explain/tool/profile_data.h"
#include "explain/tool/why.h"
#include "report_page.h"

namespace minispot::explain {

// The JSON library looks for these in the namespace of their types.
void to_json(Json& data, Point point) { data = Json::array({std::lround(point.x), std::lround(point.y)}); }
void to_json(Json& data, const DrawnEdge& edge) { data = edge.spline; }
void to_json(Json& data, const DrawnBlock& block) {
  data = {{"lines", block.lines}, {"centre", block.centre}, {"size", block.size}};
}
void to_json(Json& data, const Section& section) { data = {{"title", section.title}, {"lines", section.lines}}; }

namespace {

constexpr size_t kMostBytesOfDetails = 40 * kMiB;
constexpr size_t kMostBytesOfGraphs = 12 * kMiB;
constexpr size_t kMostMethodsListed = 50'000;
constexpr size_t kMostMarksOfAKind = 4000;
constexpr size_t kMostCompilationsShown = 12;

// No "<" is left, so the program's text cannot end the element.
std::string data_element(std::string_view id, const Json& data) {
  std::string element = fmt::format(R"(<script type="application/json" id="{}">)", id);
  for (const char c : data.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    element += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  }
  return element + "</script>\n";
}

// Evenly thinned out, if there are too many.
template <typename Marks, typename Describe>
Json marks_data(const Marks& marks, Describe describe) {
  const size_t step = marks.size() / kMostMarksOfAKind + 1;
  Json data = Json::array();
  size_t index = 0;
  for (const auto& mark : marks) {
    if (index++ % step == 0) data.push_back(describe(mark));
  }
  return data;
}

Json timeline_data(const RunLog& log) {
  const auto compilation_mark = [](const std::pair<const int, Compilation>& entry) {
    const Compilation& each = entry.second;
    return Json{{"time", each.start_time},
                {"end", each.end_time},
                {"tier", each.tier},
                {"method", each.method->index},
                {"compile", each.id}};
  };
  const auto deoptimization_mark = [](const DeoptimizationMark& mark) {
    return Json{{"time", mark.time}, {"method", mark.compilation->method->index}, {"compile", mark.compilation->id}};
  };
  const auto collection_mark = [](const CollectionMark& mark) {
    return Json{{"time", mark.time - mark.milliseconds},
                {"end", mark.time},
                {"phase", mark.phase},
                {"before", mark.used_before},
                {"after", mark.used_after}};
  };
  return {{"duration", log.facts().duration},
          {"compilations", marks_data(log.compilations(), compilation_mark)},
          {"deoptimizations", marks_data(log.deoptimizations(), deoptimization_mark)},
          {"collections", marks_data(log.collections(), collection_mark)}};
}

std::span<const Method* const> listed_methods(const RunLog& log) {
  return std::span(log.methods()).first(std::min(log.methods().size(), kMostMethodsListed));
}

Json run_data(const RunLog& log, const std::string& title) {
  Json methods = Json::array();
  for (const Method* method : listed_methods(log)) {
    methods.push_back(with_cost({{"name", signature_text(*method)},
                                 {"library", method->is_library},
                                 {"tier", method->best_tier()},
                                 {"deoptimizations", method->deoptimizations()}},
                                method->cost));
  }
  return {{"title", title},
          {"summary", summary_text(log)},
          {"warning", log.warning()},
          {"methods", methods},
          {"timeline", timeline_data(log)}};
}

// The latest, and always the best.
std::vector<const Compilation*> shown_compilations(const Method& method) {
  std::vector<const Compilation*> shown;
  for (size_t i = 0; i < method.compilations.size(); i++) {
    const Compilation* each = method.compilations[i];
    if (i + kMostCompilationsShown >= method.compilations.size() || each == method.best_compilation()) {
      shown.push_back(each);
    }
  }
  return shown;
}

class ReportWriter {
 public:
  ReportWriter(const RunLog& log, const Sources& sources, std::ostream& out)
      : log_(log), sources_(sources), out_(out) {}

  std::vector<std::string> write(const std::string& title, const Versus* versus) {
    out_ << kPageStart << data_element("run", run_data(log_, title)) << data_element("profile", profile_data(log_));
    if (versus != nullptr) out_ << data_element("versus", versus->data());
    size_t detailed = 0;
    for (; detailed < listed_methods(log_).size() && bytes_of_details_ < kMostBytesOfDetails; detailed++) {
      add_details(fmt::format("method-{}", detailed), method_data(*log_.methods()[detailed]));
    }
    if (detailed < log_.methods().size()) {
      warnings_.push_back(fmt::format("the report has the details of the first {} of {}; `why` knows them all",
                                      detailed, counted(std::ssize(log_.methods()), "method")));
    }
    write_graphs();
    out_ << kPageEnd;
    return warnings_;
  }

 private:
  struct Graph {
    int compile;
    std::string pass;
    Drawing drawing;
  };

  void add_details(std::string_view id, const Json& data) {
    const std::string element = data_element(id, data);
    bytes_of_details_ += element.size();
    out_ << element;
  }

  Json method_data(const Method& method) {
    Json compilations = Json::array();
    for (const Compilation* each : shown_compilations(method)) compilations.push_back(compilation_data(*each));
    const Compilation* best = method.best_compilation();
    Json hosts = Json::array();
    for (const Compilation* host : optimized_hosts(method))
      hosts.push_back({{"method", host->method->index}, {"compile", host->id}});
    add_definition(&method);
    return {{"story", story_of(method, log_)},
            {"compilations", compilations},
            {"best", best != nullptr ? best->id : -1},
            {"hosts", hosts}};
  }

  Json compilation_data(const Compilation& compilation) {
    Json events = Json::array();
    std::set<int> inlined;
    for (const LineOffset line : compilation.decision_lines) {
      Json& event = events.emplace_back(log_.event_at(line));
      if (event.at("event") == "deoptimized") event["bet"] = bet_text(event.at("reason").get<std::string>());
    }
    const Decisions decisions = log_.read_decisions(compilation);
    for (const Call& call : decisions.calls) {
      if (call.inlined) inlined.insert(add_definition(log_.find_method(call.callee, call.descriptor)));
    }
    for (Json& listing : log_.events_of(compilation, "assembly")) {
      if (listing.contains("text")) events.push_back(std::move(listing));
    }
    add_graphs(compilation);
    return {{"id", compilation.id},
            {"tier", compilation.tier},
            {"title", tier_text(compilation)},
            {"osr", compilation.is_osr()},
            {"events", events},
            {"inlined", inlined},
            {"removals", decisions.allocations.empty() ? "" : removals_text(decisions.allocations)},
            {"story", story_of(*compilation.method, log_, &compilation)}};
  }

  // Returns the number under which the page finds it, if the log has it.
  int add_definition(const Method* method) {
    if (method->definition_line && defined_.insert(method).second) {
      Json definition = log_.event_at(*method->definition_line);
      definition["file"] = add_source(*method);
      add_details(fmt::format("definition-{}", method->index), definition);
    }
    return method->index;
  }

  int add_source(const Method& method) {
    const auto [entry, is_new] = source_numbers_.emplace(method.source, source_numbers_.size());
    if (!is_new) return entry->second;
    if (const std::optional<std::string> text = sources_.read(method.source, method.is_library)) {
      add_details(fmt::format("source-{}", entry->second), *text);
    }
    return entry->second;
  }

  void add_graphs(const Compilation& compilation) {
    if (bytes_of_graphs_ > kMostBytesOfGraphs) return;
    for (const Json& graph : log_.events_of(compilation, "graph")) {
      if (!graph.contains("text") || !graph.at("text").is_string()) continue;  // Its pass changed nothing.
      const std::string text = text_at(graph, "text");
      bytes_of_graphs_ += text.size();
      graphs_.push_back({compilation.id, text_at(graph, "pass"), Drawing(text)});
    }
  }

  void write_graphs() {
    std::vector<Drawing*> drawings;
    for (Graph& graph : graphs_) drawings.push_back(&graph.drawing);
    try {
      place(drawings);
    } catch (const std::runtime_error& failure) {
      warnings_.push_back(fmt::format("graphs are listed, and not drawn, without Graphviz: {}", failure.what()));
    }
    for (auto graph = graphs_.begin(); graph != graphs_.end();) {
      const int compile = graph->compile;
      Json passes = Json::array();
      for (; graph != graphs_.end() && graph->compile == compile; ++graph) {
        const auto& [blocks, edges, size] = graph->drawing;
        passes.push_back({{"pass", graph->pass}, {"size", size}, {"blocks", blocks}, {"edges", edges}});
      }
      out_ << data_element(fmt::format("graphs-{}", compile), passes);
    }
  }

  const RunLog& log_;
  const Sources& sources_;
  std::ostream& out_;
  std::set<const Method*> defined_;
  std::map<std::string, int> source_numbers_;
  std::vector<Graph> graphs_;
  size_t bytes_of_details_ = 0;
  size_t bytes_of_graphs_ = 0;
  std::vector<std::string> warnings_;
};

}  // namespace

std::vector<std::string> write_report(const RunLog& log, const Sources& sources, const std::string& title,
                                      const Versus* versus, const std::string& path) {
  std::ofstream out(path, std::ios::binary);
  std::vector<std::string> warnings;
  if (out) warnings = ReportWriter(log, sources, out).write(title, versus);
  if (!out.flush()) throw Failure(fmt::format("cannot write '{}': {}", path, std::strerror(errno)));
  return warnings;
}

}  // namespace minispot::explain
