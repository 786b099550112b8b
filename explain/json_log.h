// -XX:EventLog: every event as a line of JSON. docs/logs.md describes the format.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "base/events.h"

namespace minispot {

class JsonLog : public EventListener {
 public:
  static constexpr int kFormatVersion = 1;
  using Write = std::function<void(std::string_view line)>;

  // Writes the first line, which names the format and the VM's arguments.
  JsonLog(std::span<const std::string> arguments, Write write);

  void on_event(AnyEvent event) override;

 private:
  Write write_;
};

}  // namespace minispot
