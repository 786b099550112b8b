#include "explain/tool/profile.h"

#include "explain/tool/event_fields.h"
#include "explain/tool/phrases.h"

namespace minispot::explain {
namespace {

std::string label_text(const std::string& label) { return label.ends_with(']') ? label : "[" + label + "]"; }

}  // namespace

const StackFrame& StackFrame::host() const {
  const StackFrame* frame = this;
  while (frame->is_inlined && frame->caller != nullptr) frame = frame->caller;
  return *frame;
}

void Profile::add(const Json& event, FunctionRef<const Method*(const Json&)> method_of) {
  for (const Json& code : event.at("codes")) {
    const Method* method = code.contains("label") ? nullptr : method_of(code);
    const std::string name = method != nullptr ? without_addresses(method->name) : label_text(text_at(code, "label"));
    codes_.try_emplace(int_at(code, "id"), method, name);
  }
  for (const Json& frame : event.at("frames")) add_frame(frame);
  for (const Json& sample : event.at("samples")) add_sample(sample);
}

void Profile::add_frame(const Json& frame) {
  const Code& code = codes_.at(int_at(frame, "code"));
  const StackFrame* caller = int_at(frame, "caller") != 0 ? &frames_.at(int_at(frame, "caller")) : nullptr;
  const StackFrame read{
      caller, code.method, code.name, int_at(frame, "bci"), int_at(frame, "line"), flag_at(frame, "inlined")};
  StackFrame& added = frames_.try_emplace(int_at(frame, "id"), read).first->second;
  const auto is_own = [](const StackFrame& each) { return each.method != nullptr && is_own_code(each.method->name); };
  const bool is_callers = caller != nullptr && !is_own(added) && (is_own(*caller->owner) || added.method == nullptr);
  added.owner = is_callers ? caller->owner : &added;
}

void Profile::add_sample(const Json& sample) {
  const SamplePoint point{int_at(sample, "frame"), sample.value("tier", 0), sample.value("compile", 0),
                          sample.value("pc", int64_t{0}), sample.value("class", "")};
  const Cost cost{sample.value("nanoseconds", int64_t{0}), sample.value("bytes", int64_t{0})};
  const StackFrame& frame = frame_of(point);
  if (!sample.value("java", true)) {
    other_threads_[frame.name] += cost.nanoseconds;
    return;
  }
  samples_[point] += cost;
  total_ += cost;
  if (cost.nanoseconds != 0) time_samples_++;
}

}  // namespace minispot::explain
