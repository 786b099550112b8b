// -XX:EventLog: every event as a line of JSON. docs/event-log.md describes the format.
#pragma once

#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>

#include "base/events.h"

namespace minispot {

class JsonLog : public EventListener {
 public:
  static constexpr std::string_view kFormatName = "minispot-events";
  static constexpr int kFormatVersion = 1;
  using Write = std::function<void(std::string_view lines)>;

  // Writes the first line, which names the format and the VM's arguments.
  JsonLog(std::span<const std::string> arguments, std::string_view java_home, Write write);
  // Writes the line that says that the VM ended in good order.
  void end();

  void on_event(AnyEvent event) override;
  bool reads_assembly() const override;

 private:
  void introduce(const MethodName& method, bool with_bytecode);

  Write write_;
  std::mutex mutex_;
  std::unordered_map<std::string, bool> introduced_;  // Whether the method's line had its bytecode.
};

}  // namespace minispot
