#include "tooling/class_histogram.h"

#include <algorithm>
#include <unordered_map>

#include "runtime/classes/class.h"
#include "runtime/memory/collection.h"
#include "runtime/threads/safepoint.h"
#include "tooling/heap_walk.h"
#include "tooling/report.h"

namespace minispot {
namespace {

struct HistogramRow {
  size_t instances = 0;
  size_t bytes = 0;
  std::string name;
};

std::vector<HistogramRow> count_objects() {
  std::unordered_map<const Class*, HistogramRow> by_class;
  for_each_object([&](const Object* object) {
    HistogramRow& row = by_class[object->klass()];
    row.instances++;
    row.bytes += object->size();
  });
  std::vector<HistogramRow> rows;
  for (const auto& [klass, row] : by_class) {
    const std::string module = name_and_version(klass->module());
    rows.push_back({row.instances, row.bytes, klass->java_name() + (module.empty() ? "" : " (" + module + ")")});
  }
  return rows;
}

}  // namespace

std::string describe_objects_by_class(bool live_only) {
  std::vector<HistogramRow> rows;
  const auto count = [&] { rows = count_objects(); };
  live_only ? collect_and_inspect("Heap Inspection Initiated GC", count) : stop_the_world(count);
  std::ranges::sort(rows, [](const HistogramRow& a, const HistogramRow& b) {
    return std::tie(b.bytes, a.name) < std::tie(a.bytes, b.name);
  });

  Report out;
  out.line(" num     #instances         #bytes  class name (module)\n{:-<55}", "");
  HistogramRow total;
  for (size_t rank = 0; const HistogramRow& row : rows) {
    out.line("{:4}: {:13} {:14}  {}", ++rank, row.instances, row.bytes, row.name);
    total.instances += row.instances;
    total.bytes += row.bytes;
  }
  out.line("Total {:13} {:14}", total.instances, total.bytes);
  return std::move(out.text);
}

}  // namespace minispot
