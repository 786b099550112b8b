// The compilation log of -XX:+LogCompilation: those of HotSpot's XML elements that follow a method's code from its
// installation to its traps and its end. The event log (json_log.h) has much more.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "base/runtime_events.h"

namespace minispot {

class XmlLog : public EventListener {
 public:
  static constexpr EventMask kInterests = mask_of(EventKind::CompileStarted) | mask_of(EventKind::CompileFinished) |
                                          mask_of(EventKind::CodeRetired) | mask_of(EventKind::Deoptimized);

  explicit XmlLog(std::function<void(std::string_view)> write);

  void on_event(AnyEvent event) override;
  // Closes the document. Later events are dropped.
  void end();

 private:
  std::string trap_element(const Deoptimized& event);

  std::mutex mutex_;
  std::function<void(std::string_view)> write_;              // empty after the end
  std::map<std::string, std::map<std::string, int>> traps_;  // so far, by method and by reason
};

}  // namespace minispot
