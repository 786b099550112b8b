#include "tooling/jvmti/table.h"

#include <span>

extern minispot::jvmti::AddRows first_jvmti_rows[] asm("__start_minispot_jvmti_rows");
extern minispot::jvmti::AddRows end_of_jvmti_rows[] asm("__stop_minispot_jvmti_rows");

namespace minispot::jvmti {
namespace {

jvmtiError not_available(jvmtiEnv* /*environment*/) { return JVMTI_ERROR_NOT_AVAILABLE; }

Table make_table() {
  constexpr int kSlotCount = sizeof(jvmtiInterface_1_) / sizeof(void*);
  Table table{};
  for (int number = 1; number <= kSlotCount; number++) table.slot<>(number) = not_available;
  for (const AddRows add_rows : std::span(+first_jvmti_rows, +end_of_jvmti_rows)) add_rows(table);
  return table;
}

}  // namespace

const Table& the_table() {
  static const Table table = make_table();
  return table;
}

}  // namespace minispot::jvmti
