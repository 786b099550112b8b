// The VM's flags, as HotSpotDiagnosticMXBean shows them. Only the heap's free ratios can be written.
#include "base/flags.h"
#include "jdk/java_objects.h"
#include "jdk/vm_natives.h"
#include "runtime/calls.h"
#include "runtime/classes/boxes.h"
#include "runtime/classes/strings.h"
#include "runtime/threads/collection.h"

namespace minispot {
namespace {

Object* box_flag(JavaThread& thread, bool value) { return new_box(thread, BasicType::Boolean, value); }
Object* box_flag(JavaThread& thread, int64_t value) { return new_box(thread, BasicType::Long, value); }
Object* box_flag(JavaThread& thread, ByteSize value) { return box_flag(thread, static_cast<int64_t>(value)); }
Object* box_flag(JavaThread& thread, double value) { return new_box(thread, BasicType::Double, value); }
Object* box_flag(JavaThread& thread, const std::string& value) { return new_string(thread, value); }

Object* box_flag(JavaThread& thread, const StringList& values) {
  std::string lines;
  for (const std::string& value : values) lines += (lines.empty() ? "" : "\n") + value;
  return new_string(thread, lines);
}

static_assert(kObjectAlignment == 8, "base/flag_table.h says so");

struct FlagView {
  std::string_view name;
  Object* (*box)(JavaThread& thread);
  bool (*is_default)();
};

// clang-format off
#define MINISPOT_FLAG_VIEW(type, name, initial, meaning)                           \
  FlagView{#name, [](JavaThread& thread) { return box_flag(thread, flags.name); }, \
           [] { return flags.name == Flags().name; }},
#define MINISPOT_FIXED_VIEW(type, name, value) \
  FlagView{#name, [](JavaThread& thread) { return box_flag(thread, type{value}); }, [] { return true; }},
constexpr std::array kFlagViews = {MINISPOT_FLAGS(MINISPOT_FLAG_VIEW) MINISPOT_FIXED_FLAGS(MINISPOT_FIXED_VIEW)};
#undef MINISPOT_FLAG_VIEW
#undef MINISPOT_FIXED_VIEW
// clang-format on

struct WritableFlag {
  std::string_view name;
  int64_t Flags::*member;
  bool is_written = false;
};

WritableFlag writable_flags[] = {{"MinHeapFreeRatio", &Flags::MinHeapFreeRatio},
                                 {"MaxHeapFreeRatio", &Flags::MaxHeapFreeRatio}};

WritableFlag* writable_flag(std::string_view name) {
  auto* found = std::ranges::find(writable_flags, name, &WritableFlag::name);
  return found != std::end(writable_flags) ? found : nullptr;
}

// The library has checked that the flag is writable, and holds a lock.
void write_flag(JavaThread& thread, Unused /*klass*/, Object* name, int64_t value) {
  WritableFlag& flag = *non_null(thread, writable_flag(string_to_utf8(non_null(thread, name))));
  const bool is_minimum = flag.member == &Flags::MinHeapFreeRatio;
  const int64_t least = is_minimum ? 0 : flags.MinHeapFreeRatio;
  const int64_t most = is_minimum ? flags.MaxHeapFreeRatio : 100;
  if (value < least || value > most) {
    throw_formatted(thread, KnownClass::IllegalArgumentException, "{} must be from {} to {}", flag.name, least, most);
  }
  flags.*flag.member = value;
  flag.is_written = true;
  update_free_ratios();
}

const char* origin_name(const FlagView& flag) {
  if (const WritableFlag* writable = writable_flag(flag.name); writable != nullptr && writable->is_written)
    return "MANAGEMENT";
  return flag.is_default() ? "DEFAULT" : "VM_CREATION";
}

Object* new_origin(JavaThread& thread, std::string_view origin) {
  Class& origin_class = jdk_class(thread, "com/sun/management/VMOption$Origin");
  Object* name = new_string(thread, origin);
  constexpr std::string_view kDescriptor = "(Ljava/lang/String;)Lcom/sun/management/VMOption$Origin;";
  return call_static(thread, origin_class, "valueOf", kDescriptor, {name}).as_object();
}

Object* new_flag(JavaThread& thread, Class& flag_class, std::string_view flag, Object* boxed,
                 std::string_view given_by) {
  HandleScope scope(thread);
  const Handle<Object> value = scope.keep(boxed);
  const Handle<Object> origin = scope.keep(new_origin(thread, given_by));
  const Handle<Object> name = scope.keep(new_string(thread, flag));
  const bool is_writable = writable_flag(flag) != nullptr;
  constexpr bool kIsExternal = true;
  return construct(thread, flag_class, "(Ljava/lang/String;Ljava/lang/Object;ZZLcom/sun/management/VMOption$Origin;)V",
                   {name, value, is_writable, kIsExternal, origin});
}

int32_t flag_count(JavaThread& /*thread*/, Unused /*klass*/) {
  return static_cast<int32_t>(kFlagViews.size() + unused_flags.size());
}

// The library names one flag, or with null all of them.
int32_t find_flags(JavaThread& thread, Class& flag_class, RefArray* names, Handle<RefArray> found, int32_t /*count*/) {
  const std::optional<std::string> wanted =
      names == nullptr ? std::nullopt : std::optional(string_to_utf8(names->at(0)));
  int32_t count = 0;
  for (const FlagView& flag : kFlagViews) {
    if (wanted && flag.name != *wanted) continue;
    const Object* object = new_flag(thread, flag_class, flag.name, flag.box(thread), origin_name(flag));
    found->store(count++, object);
  }
  for (const auto& [name, value] : unused_flags) {
    if ((wanted && name != *wanted) || std::ranges::count(kFlagViews, name, &FlagView::name) != 0) continue;
    const Object* object = new_flag(thread, flag_class, name, new_string(thread, value), "VM_CREATION");
    found->store(count++, object);
  }
  return count;
}

}  // namespace

const VmNatives kFlagBeanNatives = {
    {"com/sun/management/internal/Flag",
     {
         {"initialize", direct<do_nothing>},
         {"getInternalFlagCount", direct<flag_count>},
         {"getFlags", direct<find_flags>},
         {"setLongValue", direct<write_flag>},
     }},
};

}  // namespace minispot
