// What tools can ask for on the attach socket.
#include <algorithm>
#include <cstring>

#include "base/text.h"
#include "jdk/java_objects.h"
#include "jdk/management/writable_flags.h"
#include "runtime/classes/known_fields.h"
#include "tooling/agents.h"
#include "tooling/attach/request.h"
#include "tooling/class_histogram.h"
#include "tooling/commands/command_table.h"
#include "tooling/counters/counters.h"
#include "tooling/heap_dump/heap_dump.h"
#include "tooling/library_reports.h"
#include "tooling/thread_dump.h"
#include "tooling/tools.h"

namespace minispot {
namespace {

constexpr int kOperationFailed = -1;
constexpr int kUnknownVersion = 101;

struct AttachCall {
  template <typename... Args>
  void fail(fmt::format_string<Args...> format, Args&&... arguments) {
    out.line(format, std::forward<Args>(arguments)...);
    has_failed = true;
  }

  JavaThread& thread;
  const AttachRequest& request;
  Report out = {};
  bool has_failed = false;
};

// Fails unless it is one of the two words, or empty.
bool wants_live_objects(AttachCall& call, const std::string& word) {
  if (!word.empty() && word != "-live" && word != "-all") {
    call.fail("Invalid argument to {} operation: {}", call.request.operation, word);
  }
  return word != "-all";
}

void dump_heap_for_jmap(AttachCall& call) {
  const std::string path = call.request.argument(0);
  const bool live_only = wants_live_objects(call, call.request.argument(1));
  const std::string level = call.request.argument(2);
  if (path.empty()) call.fail("No dump file specified");
  if (!level.empty() && (level.size() != 1 || level < "1" || level > "9")) {
    call.fail("Compression level out of range (1-9): {}", level);
  }
  if (call.has_failed) return;
  dump_heap({.path = path, .live_only = live_only, .gzip_level = level.empty() ? 0 : std::stoi(level)}, call.out);
}

void inspect_heap(AttachCall& call) {
  const bool live_only = wants_live_objects(call, call.request.argument(0));
  const std::string path = call.request.argument(1);
  if (call.has_failed) return;
  const std::string histogram = describe_objects_by_class(live_only);
  if (path.empty()) return call.out.add("{}", histogram);
  const SafeScope safe(call.thread);
  std::FILE* file = std::fopen(path.c_str(), "we");
  const bool is_written = file != nullptr && std::fputs(histogram.c_str(), file) >= 0;
  if ((file != nullptr && std::fclose(file) != 0) || !is_written) {
    return call.fail("Unable to write {}: {}", path, std::strerror(errno));
  }
  call.out.line("Heap inspection file created: {}", path);
}

void dump_threads_for_jstack(AttachCall& call) {
  const std::string options = join(call.request.arguments, " ");
  call.out.text = describe_threads({.with_synchronizers = options.find('l') != std::string::npos,
                                    .with_allocation = options.find('e') != std::string::npos});
}

void load_agent_for_tool(AttachCall& call) {
  const LateAgent agent = load_agent_later(call.thread, {.library = call.request.argument(0),
                                                         .is_path = call.request.argument(1) == "true",
                                                         .options = call.request.argument(2)});
  call.out.line("{}", agent.answer());
  call.has_failed = !agent.error.empty();
}

void print_flag(AttachCall& call) {
  const std::string name = call.request.argument(0);
  if (name.empty()) return call.fail("flag name is missing");
  const std::string option = launch.flag_as_option(name);
  option.empty() ? call.out.line("no such flag '{}'", name) : call.out.line("{}", option);
}

void set_flag_for_jinfo(AttachCall& call) {
  const std::string name = call.request.argument(0);
  if (name.empty()) return call.fail("flag name is missing");
  if (launch.flag_as_option(name).empty()) return call.fail("flag {} does not exist", name);
  if (!is_writable_flag(name)) return call.fail("flag '{}' cannot be changed", name);
  if (const std::string fault = write_flag(name, call.request.argument(1)); !fault.empty()) call.fail("{}", fault);
}

void run_commands_for_jcmd(AttachCall& call) {
  const std::string lines = call.request.argument(0);
  for (const std::string_view line : split(lines, '\n')) {
    if (line == "stop") break;
    run_command(call.thread, line, call.out);
  }
}

struct AttachOperation {
  std::string_view name;
  void (*run)(AttachCall& call);
};

constexpr AttachOperation kAttachOperations[] = {
    {"agentProperties", [](AttachCall& call) { call.out.text = serialized_agent_properties(call.thread); }},
    {"datadump", [](AttachCall& call) { print_threads_and_heap(call.thread); }},
    {"dumpheap", dump_heap_for_jmap},
    {"getversion", [](AttachCall& call) { call.out.add("2"); }},
    {"inspectheap", inspect_heap},
    {"jcmd", run_commands_for_jcmd},
    {"load", load_agent_for_tool},
    {"printflag", print_flag},
    {"properties", [](AttachCall& call) { call.out.text = serialized_system_properties(call.thread); }},
    {"setflag", set_flag_for_jinfo},
    {"threaddump", dump_threads_for_jstack},
};

}  // namespace

std::string answer_attach_request(JavaThread& thread, const AttachRequest& request) {
  if (request.state == AttachRequest::State::OfUnknownVersion) return fmt::format("{}\n", kUnknownVersion);
  const auto* operation = std::ranges::find(kAttachOperations, request.operation, &AttachOperation::name);
  if (operation == std::end(kAttachOperations)) {
    return fmt::format("{}\nOperation {} not recognized!", kOperationFailed, request.operation);
  }
  AttachCall call = {thread, request};
  try {
    const HandleScope scope(thread);
    operation->run(call);
    update_counters(thread);  // The tool may read them next, for the address of an agent that it has started.
  } catch (const JavaException&) {
    Object* thrown = take_pending_exception(thread);
    const std::string message = text_or_empty(thrown->get_ref(known_fields.Throwable_detailMessage));
    call.fail("{}{}{}", thrown->klass()->java_name(), message.empty() ? "" : ": ", message);
  }
  return fmt::format("{}\n{}", call.has_failed ? kOperationFailed : 0, call.out.text);
}

}  // namespace minispot
