// The VM's flags, as HotSpotDiagnosticMXBean shows them.
#include "base/flags.h"
#include "base/text.h"
#include "jdk/java_objects.h"
#include "jdk/management/writable_flags.h"
#include "jdk/vm_natives.h"
#include "runtime/calls.h"
#include "runtime/classes/boxes.h"
#include "runtime/classes/strings.h"

namespace minispot {
namespace {

Object* box_flag(JavaThread& thread, bool value) { return new_box(thread, BasicType::Boolean, value); }
Object* box_flag(JavaThread& thread, int64_t value) { return new_box(thread, BasicType::Long, value); }
Object* box_flag(JavaThread& thread, ByteSize value) { return box_flag(thread, static_cast<int64_t>(value)); }
Object* box_flag(JavaThread& thread, double value) { return new_box(thread, BasicType::Double, value); }
Object* box_flag(JavaThread& thread, const std::string& value) { return new_string(thread, value); }

Object* box_flag(JavaThread& thread, const StringList& values) { return new_string(thread, join(values, "\n")); }

static_assert(kObjectAlignment == 8, "base/flag_table.h says so");

struct FlagView {
  std::string_view name;
  Object* (*box)(JavaThread& thread, const Flags& values);
  bool (*is_default)();
};

// clang-format off
#define MINISPOT_FLAG_VIEW(type, name, initial, meaning)                                                 \
  FlagView{#name, [](JavaThread& thread, const Flags& values) { return box_flag(thread, values.name); }, \
           [] { return flags.name == Flags().name; }},
#define MINISPOT_FIXED_VIEW(type, name, value) \
  FlagView{#name, [](JavaThread& thread, const Flags&) { return box_flag(thread, type{value}); }, \
           [] { return true; }},
constexpr std::array kFlagViews = {MINISPOT_FLAGS(MINISPOT_FLAG_VIEW) MINISPOT_FIXED_FLAGS(MINISPOT_FIXED_VIEW)};
#undef MINISPOT_FLAG_VIEW
#undef MINISPOT_FIXED_VIEW
// clang-format on

// The library has checked that the flag is writable, and that the value is of its type.
void set_flag_text(JavaThread& thread, Object* name, const std::string& value) {
  const std::string flag = string_to_utf8(non_null(thread, name));
  const std::string fault = is_writable_flag(flag) ? write_flag(flag, value) : flag + " cannot be changed";
  if (!fault.empty()) throw_new(thread, KnownClass::IllegalArgumentException, fault);
}

template <typename Value>
void set_plain_flag(JavaThread& thread, Unused /*klass*/, Object* name, Value value) {
  set_flag_text(thread, name, fmt::format("{}", value));
}

void set_string_flag(JavaThread& thread, Unused /*klass*/, Object* name, Object* value) {
  set_flag_text(thread, name, text_or_empty(value));
}

const char* origin_name(const FlagView& flag) {
  if (is_written_flag(flag.name)) return "MANAGEMENT";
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
  const bool is_writable = is_writable_flag(flag);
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
  const Flags values = flags_in_effect();
  int32_t count = 0;
  for (const FlagView& flag : kFlagViews) {
    if (wanted && flag.name != *wanted) continue;
    const Object* object = new_flag(thread, flag_class, flag.name, flag.box(thread, values), origin_name(flag));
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

VM_NATIVES(kFlagBeanNatives) = {
    {"com/sun/management/internal/Flag",
     {
         {"initialize", direct<do_nothing>},
         {"getInternalFlagCount", direct<flag_count>},
         {"getFlags", direct<find_flags>},
         {"setBooleanValue", direct<set_plain_flag<bool>>},
         {"setLongValue", direct<set_plain_flag<int64_t>>},
         {"setStringValue", direct<set_string_flag>},
     }},
};

}  // namespace minispot
