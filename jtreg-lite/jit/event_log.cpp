#include "jtreg-lite/jit/event_log.h"

#include <map>
#include <nlohmann/json.hpp>

#include "jtreg-lite/support/error.h"

namespace minispot::jtreg {
namespace {

using Json = nlohmann::json;

std::string text_at(const Json& object, const char* key) { return object.at(key).get<std::string>(); }
std::string listing_in(const Json& event) { return event.value("text", ""); }

GraphSnapshot read_graph(const Json& event) {
  GraphSnapshot graph{.pass = text_at(event, "pass"), .text = listing_in(event)};
  for (const Json& node : event.value("nodes", Json::array())) {
    graph.nodes.push_back({text_at(node, "op"), node.at("count"), node.at("frequency")});
  }
  return graph;
}

Deoptimization read_deoptimization(const Json& event) {
  Deoptimization deoptimization{
      .method = text_at(event, "method"), .tier = event.at("tier"), .reason = text_at(event, "reason")};
  for (const Json& object : event.at("objects")) {
    deoptimization.objects.push_back({text_at(object, "class"), object.at("locks")});
  }
  return deoptimization;
}

void add_to_compilation(const std::string& kind, const Json& event, Compilation& compilation) {
  if (kind == "compile_finished") {
    compilation.outcome = text_at(event, "outcome");
    compilation.reason = text_at(event, "reason");
  } else if (kind == "inline") {
    compilation.calls.push_back({text_at(event, "method"), event.at("inlined"), text_at(event, "reason")});
  } else if (kind == "allocation") {
    compilation.allocations.push_back(
        {text_at(event, "class"), text_at(event, "state"), text_at(event, "fate"), text_at(event, "cause")});
  } else if (kind == "lock_eliminated") {
    compilation.eliminated_locks.push_back(text_at(event, "why"));
  } else if (kind == "bets") {
    for (const Json& trap : event.at("traps")) compilation.traps.push_back(text_at(trap, "reason"));
  } else if (kind == "graph") {
    GraphSnapshot graph = read_graph(event);
    // The log does not repeat a graph that its pass left unchanged.
    if (graph.text.empty() && !compilation.graphs.empty()) {
      graph.text = compilation.graphs.back().text;
      if (graph.nodes.empty()) graph.nodes = compilation.graphs.back().nodes;
    }
    compilation.graphs.push_back(std::move(graph));
  } else if (kind == "lir") {
    compilation.lir = listing_in(event);
  } else if (kind == "assembly") {
    compilation.assembly = listing_in(event);
  }
}

class LogReader {
 public:
  void read(const Json& event) {
    const std::string kind = text_at(event, "event");
    const int id = event.value("compile", -1);
    if (kind == "compile_started") {
      index_by_id_[id] = log.compilations.size();
      log.compilations.push_back(
          {.method = text_at(event, "method"), .tier = event.at("tier"), .is_osr = event.contains("osr_bci")});
    } else if (kind == "deoptimized") {
      log.deoptimizations.push_back(read_deoptimization(event));
    } else if (index_by_id_.contains(id)) {
      add_to_compilation(kind, event, log.compilations[index_by_id_[id]]);
    }
  }

  EventLog log;

 private:
  std::map<int, size_t> index_by_id_;
};

}  // namespace

EventLog parse_event_log(std::string_view text) {
  std::vector<std::string_view> lines = split(text, '\n');
  lines.pop_back();
  LogReader reader;
  for (size_t i = 0; i < lines.size(); i++) {
    try {
      reader.read(Json::parse(lines[i]));
    } catch (const Json::exception& error) {
      fail("line {} of the VM's event log is not understood: {}", i + 1, error.what());
    }
  }
  return std::move(reader.log);
}

EventLog read_event_log(const Path& file) {
  if (!fs::exists(file)) fail("the VM wrote no event log for -XX:EventLog, so it does not seem to be minispot");
  return parse_event_log(read_file(file));
}

}  // namespace minispot::jtreg
