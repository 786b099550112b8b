// Starts the readers of the event log that the flags and the compile commands ask for.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/flags.h"
#include "explain/tagged_log.h"

namespace minispot {

// `arguments` are the VM's, for the JSON log. Returns what went wrong, if anything.
std::optional<std::string> start_logs(std::span<const std::string> arguments, std::string_view java_home,
                                      std::span<const LogOutput> outputs);

// These three are for the logs of -Xlog. Once the VM runs, they need the world stopped.
// Outputs that are not among `outputs` fall silent. Returns what went wrong, if anything.
std::optional<std::string> configure_tagged_logs(std::span<const LogOutput> outputs);
std::vector<LogOutput> running_logs();
void rotate_logs();

// What -verbose:class asks for.
inline constexpr LogTopics kVerboseClassTopics = mask_of(LogTopic::ClassLoad) | mask_of(LogTopic::Images);

// On standard output, the flags PrintGC and TraceClassLoading add topics, since the memory beans change those.
LogTopics with_verbose_topics(LogTopics topics, const Flags& values);
// After a change of PrintGC or TraceClassLoading, with the world stopped.
void update_verbose_logs(bool Flags::*changed);
// What -verbose:jni asks for, likewise.
void log_native_binding(bool is_on);
// Whether some output of -Xlog or -verbose lists them.
bool logs_class_loads();

// Ends the JSON log, and prints what CITime asks for.
void end_logs();

// Writes to standard output at once, so that the lines of different threads never interleave.
void print_log(std::string_view text);

}  // namespace minispot
