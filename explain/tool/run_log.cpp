#include "explain/tool/run_log.h"

#include <fmt/core.h>

#include <filesystem>

#include "base/sizes.h"
#include "explain/json_log.h"
#include "explain/tool/decisions.h"
#include "explain/tool/event_fields.h"
#include "explain/wording.h"

namespace minispot::explain {
namespace {

// The header has the VM's arguments, which the system limits to less than this.
constexpr size_t kLongestHeader = 8 * kMiB;

Progress progress_of(const Json& counts) {
  return {number_at(counts, "calls"),        number_at(counts, "back_edges"),   number_at(counts, "calls_needed"),
          number_at(counts, "fewest_calls"), number_at(counts, "total_needed"), number_at(counts, "back_edges_needed")};
}

}  // namespace

const Compilation* Method::best_compilation() const {
  const auto rank = [](const Compilation* each) { return std::tuple(each->tier, !each->is_osr(), each->id); };
  const Compilation* best = nullptr;
  for (const Compilation* each : compilations) {
    if (each->is_installed() && (best == nullptr || rank(each) > rank(best))) best = each;
  }
  return best;
}

int Method::deoptimizations() const {
  int count = 0;
  for (const Compilation* each : compilations) count += each->deoptimizations;
  return count;
}

RunLog::RunLog(const std::string& path) : path_(path) {
  if (!std::filesystem::exists(path)) throw Failure(fmt::format("'{}' does not exist", path));
  if (!std::filesystem::is_regular_file(path)) throw Failure(fmt::format("'{}' is not a file", path));
  file_.open(path, std::ios::binary);
  if (!file_) throw Failure(fmt::format("cannot read '{}': {}", path, std::strerror(errno)));
  read_header();
  read_events();
  rank_methods();
}

void RunLog::read_header() {
  std::string line(kLongestHeader, '\0');
  file_.getline(line.data(), std::ssize(line));
  const Failure not_a_log(fmt::format("'{}' is not an event log; minispot writes one with -XX:EventLog=FILE", path_));
  try {
    const Json header = Json::parse(line.c_str());
    if (text_at(header, "format") != JsonLog::kFormatName) throw not_a_log;
    if (const int version = int_at(header, "version"); version > JsonLog::kFormatVersion) {
      throw Failure(fmt::format("'{}' has version {} of the format, and this program reads up to version {}", path_,
                                version, JsonLog::kFormatVersion));
    }
    facts_.java_home = text_at(header, "java_home");
    for (const auto& [name, value] : header.at("flags").items()) facts_.flags[name] = value.get<int64_t>();
  } catch (const Json::exception&) {
    throw not_a_log;
  }
}

void RunLog::read_events() {
  LineOffset offset = file_.tellg();
  int64_t number = 2;
  for (std::string line; std::getline(file_, line); offset += line.size() + 1, number++) {
    if (line.find_first_not_of(" \r") == std::string::npos) continue;
    try {
      index(Json::parse(line), offset);
    } catch (const std::exception&) {
      is_damaged_ = !file_.eof();
      const char* fault = is_damaged_ ? "damaged" : "cut off";
      warning_ = fmt::format("'{}' is {} at line {}, and was read up to there", path_, fault, number);
      return;
    }
  }
  if (!facts_.has_ended) warning_ = fmt::format("'{}' is cut off: it stops before the program's end", path_);
}

// Kinds that this program does not know are skipped, as the format asks.
void RunLog::index(const Json& event, LineOffset offset) {
  const std::string kind = text_at(event, "event");
  facts_.duration = std::max(facts_.duration, time_of(event));
  if (kind == "method") {
    Method& method = method_of(event);
    method.source = text_at(event, "source");
    method.definition_line = offset;
  } else if (kind == "compile_started") {
    index_start(event);
  } else if (kind == "counts") {
    method_of(event).counts = {flag_at(event, "may_compile"), progress_of(event.at("interpreted")),
                               progress_of(event.at("profiled"))};
  } else if (kind == "collected") {
    const std::chrono::duration<double, std::milli> pause = std::chrono::nanoseconds(number_at(event, "nanoseconds"));
    collections_.push_back({time_of(event), pause.count(), static_cast<uint64_t>(number_at(event, "used_before")),
                            static_cast<uint64_t>(number_at(event, "used_after")),
                            event.value("phase", flag_at(event, "full") ? "Full" : "Young")});
  } else if (kind == "sampled") {
    profile_.add(event, [this](const Json& code) -> const Method* { return &method_of(code); });
  } else if (kind == "class_loaded") {
    facts_.classes_loaded++;
  } else if (kind == "end") {
    facts_.has_ended = true;
  } else if (event.contains("compile")) {
    index_in_compilation(kind, event, offset);
  }
}

void RunLog::index_start(const Json& event) {
  Method& method = method_of(event);
  const Compilation compilation{
      .id = int_at(event, "compile"),
      .tier = int_at(event, "tier"),
      .osr_bci = event.contains("osr_bci") ? int_at(event, "osr_bci") : CompileIdentity::kNotOsr,
      .method = &method,
      .start_time = time_of(event),
  };
  const auto [entry, is_new] = compilations_.emplace(compilation.id, compilation);
  if (is_new) method.compilations.push_back(&entry->second);
}

void RunLog::index_in_compilation(const std::string& kind, const Json& event, LineOffset offset) {
  // The library's code in the boot image has no start in the log.
  const auto entry = compilations_.find(int_at(event, "compile"));
  if (entry == compilations_.end()) return;
  Compilation& compilation = entry->second;
  compilation.lines_by_kind[kind].push_back(offset);

  if (kind == "deoptimized") {
    index_deoptimization(compilation, event, offset);
  } else if (kind == "compile_finished") {
    compilation.end_time = time_of(event);
    compilation.outcome = text_at(event, "outcome");
    compilation.failure = text_at(event, "reason");
    compilation.code_size = number_at(event, "code_size");
  } else if (kind == "made_not_entrant") {
    compilation.retirement_time = time_of(event);
    compilation.retirement_reason = text_at(event, "reason");
  } else {
    index_decision(compilation, kind, event, offset);
  }
}

void RunLog::index_deoptimization(Compilation& compilation, const Json& event, LineOffset offset) {
  if (compilation.tier < kC2Tier && text_at(event, "reason") == "none") {
    compilation.loops_handed_over++;
    return;
  }
  deoptimizations_.push_back({time_of(event), &compilation, static_cast<int>(event.at("objects").size())});
  compilation.deoptimizations++;
  if (compilation.deoptimizations <= kDeoptimizationsKept) index_decision(compilation, "deoptimized", event, offset);
}

void RunLog::index_decision(Compilation& compilation, const std::string& kind, const Json& event, LineOffset offset) {
  // Reading it now finds any damage in it.
  Decisions decision;
  if (!add_decision(decision, kind, event)) return;
  compilation.decision_lines.push_back(offset);
  if (kind != "inline" || !decision.calls.front().inlined) return;
  std::vector<const Compilation*>& hosts = method_of(event).inlined_into;
  if (hosts.empty() || hosts.back() != &compilation) hosts.push_back(&compilation);
}

Method& RunLog::method_of(const Json& event) {
  const std::string name = text_at(event, "method");
  const std::string descriptor = text_at(event, "descriptor");
  Method*& method = methods_by_signature_[name + descriptor];
  if (method == nullptr) {
    method =
        &methods_.emplace_back(Method{.name = name, .descriptor = descriptor, .is_library = is_library_class(name)});
  }
  return *method;
}

void RunLog::rank_methods() {
  std::map<const Method*, Cost> costs;
  for (const auto& [point, cost] : profile_.samples()) costs[profile_.frame_of(point).owner->method] += cost;
  for (Method& method : methods_) method.cost = costs[&method];
  const auto rank = [](const Method* method) {
    return std::tuple(method->is_library, -method->cost.nanoseconds, -method->best_tier(), -method->deoptimizations());
  };
  std::vector<Method*> ranked;
  for (Method& method : methods_) ranked.push_back(&method);
  std::ranges::stable_sort(ranked, {}, rank);
  for (Method* method : ranked) {
    method->index = static_cast<int>(ranked_methods_.size());
    ranked_methods_.push_back(method);
  }
}

int64_t RunLog::flag(const std::string& name) const {
  const auto entry = facts_.flags.find(name);
  return entry != facts_.flags.end() ? entry->second : 0;
}

const Method* RunLog::find_method(const std::string& name, const std::string& descriptor) const {
  const auto entry = methods_by_signature_.find(name + descriptor);
  return entry != methods_by_signature_.end() ? entry->second : nullptr;
}

Json RunLog::event_at(LineOffset offset) const {
  file_.clear();
  // A seek empties the stream's buffer, and a compilation's lines mostly follow each other.
  if (file_.tellg() != static_cast<std::streamoff>(offset)) file_.seekg(static_cast<std::streamoff>(offset));
  std::string line;
  std::getline(file_, line);
  return Json::parse(line);
}

std::vector<Json> RunLog::events_of(const Compilation& compilation, const std::string& kind) const {
  if (!compilation.lines_by_kind.contains(kind)) return {};
  std::vector<Json> events;
  for (const LineOffset offset : compilation.lines_by_kind.at(kind)) events.push_back(event_at(offset));
  return events;
}

Decisions RunLog::read_every_decision(const Compilation& compilation) const {
  Decisions decisions;
  for (const LineOffset offset : compilation.decision_lines) {
    const Json event = event_at(offset);
    add_decision(decisions, text_at(event, "event"), event);
  }
  return decisions;
}

Decisions RunLog::read_decisions(const Compilation& compilation) const {
  Decisions decisions = read_every_decision(compilation);
  drop_repeats(decisions);
  return decisions;
}

std::vector<GraphSnapshot> RunLog::read_snapshots(const Compilation& compilation) const {
  std::vector<GraphSnapshot> snapshots;
  for (const Json& event : events_of(compilation, "graph")) {
    // The log does not repeat a graph that its pass left unchanged.
    GraphSnapshot graph = snapshots.empty() ? GraphSnapshot{} : snapshots.back();
    graph.pass = text_at(event, "pass");
    graph.text = event.value("text", graph.text);
    if (event.contains("nodes")) graph.ops.clear();
    for (const Json& each : event.value("nodes", Json::array()))
      graph.ops.push_back({text_at(each, "op"), each.at("count").get<double>(), each.at("frequency").get<double>()});
    snapshots.push_back(std::move(graph));
  }
  return snapshots;
}

std::vector<Rematerialization> RunLog::read_rematerializations(const Compilation& compilation) const {
  std::vector<Rematerialization> all;
  for (const Json& event : events_of(compilation, "deoptimized")) {
    all.push_back({text_at(event, "reason"), {}});
    for (const Json& each : event.at("objects"))
      all.back().objects.emplace_back(text_at(each, "class"), int_at(each, "locks"));
  }
  return all;
}

std::string RunLog::read_listing(const Compilation& compilation, const std::string& kind) const {
  const std::vector<Json> events = events_of(compilation, kind);
  return events.empty() ? "" : events.back().value("text", "");
}

}  // namespace minispot::explain
