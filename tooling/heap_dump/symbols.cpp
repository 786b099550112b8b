#include "tooling/heap_dump/symbols.h"

#include "runtime/classes/class.h"

namespace minispot::hprof {

Symbols::Symbols(Writer& out) : out_(out) {
  constexpr uint32_t kNoThread = 0;
  out_.add(Record::Trace, kNoTrace, kNoThread, uint32_t{0});
}

Id Symbols::text(std::string_view text) {
  const auto [entry, is_new] = texts_.try_emplace(text, texts_.size() + 1);
  if (is_new) {
    out_.begin(Record::Text, sizeof(Id) + text.size());
    out_.put(entry->second);
    out_.put_text(text);
  }
  return entry->second;
}

void Symbols::add_class(const Class& klass) {
  const auto serial = static_cast<uint32_t>(classes_.size() + 1);
  classes_[&klass] = serial;
  out_.add(Record::LoadClass, serial, id_of(klass.mirror()), kNoTrace, text(klass.name));
}

uint32_t Symbols::serial_of(const Class* klass) const {
  const auto found = classes_.find(klass);
  return found != classes_.end() ? found->second : 0;
}

}  // namespace minispot::hprof
