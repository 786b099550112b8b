// Reads an event log. One pass makes an index of the methods and compilations; what is bulky stays in the file, and
// is read for one compilation at a time. So memory grows with the number of events, and not with their size.
#pragma once

#include <deque>
#include <fstream>
#include <nlohmann/json_fwd.hpp>
#include <unordered_map>

#include "explain/tool/profile.h"

namespace minispot::explain {

class RunLog {
 public:
  // Of a compilation's deoptimizations, the rest are only counted.
  static constexpr int kDeoptimizationsKept = 20;

  // Throws Failure if the file is no event log. One that is cut off or damaged is read up to there.
  explicit RunLog(const std::string& path);

  const std::string& warning() const { return warning_; }
  const RunFacts& facts() const { return facts_; }
  int64_t flag(const std::string& name) const;
  // The user's before the library's, and the hottest first, then those that got furthest.
  const std::vector<const Method*>& methods() const { return ranked_methods_; }
  const Method* find_method(const std::string& name, const std::string& descriptor) const;
  const std::map<int, Compilation>& compilations() const { return compilations_; }
  const std::vector<DeoptimizationMark>& deoptimizations() const { return deoptimizations_; }
  const std::vector<CollectionMark>& collections() const { return collections_; }
  const Profile& profile() const { return profile_; }

  Decisions read_decisions(const Compilation& compilation) const;
  std::vector<PassGraph> read_graphs(const Compilation& compilation) const;
  // The event as JSON text.
  std::string read_line(LineOffset offset) const;

 private:
  using Json = nlohmann::json;

  void read_header();
  void read_events();
  void index(const Json& event, LineOffset offset);
  void index_definition(const Json& event, LineOffset offset);
  void index_start(const Json& event);
  void index_in_compilation(const std::string& kind, const Json& event, LineOffset offset);
  void index_deoptimization(Compilation& compilation, const Json& event, LineOffset offset);
  void index_decision(Compilation& compilation, const std::string& kind, const Json& event, LineOffset offset);
  Method& method_of(const Json& event);
  void rank_methods();

  std::string path_;
  mutable std::ifstream file_;
  std::string warning_;
  RunFacts facts_;
  std::deque<Method> methods_;
  std::unordered_map<std::string, Method*> methods_by_signature_;
  std::vector<const Method*> ranked_methods_;
  std::map<int, Compilation> compilations_;
  std::vector<DeoptimizationMark> deoptimizations_;
  std::vector<CollectionMark> collections_;
  Profile profile_;
};

}  // namespace minispot::explain
