// The VM's flags, as HotSpotDiagnosticMXBean shows them. None can be written.
#include "base/flags.h"
#include "jdk/java_objects.h"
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

Object* box_flag(JavaThread& thread, const StringList& values) {
  std::string lines;
  for (const std::string& value : values) lines += (lines.empty() ? "" : "\n") + value;
  return new_string(thread, lines);
}

struct FlagView {
  std::string_view name;
  Object* (*box)(JavaThread& thread);
  bool (*is_default)();
};

// A flag of HotSpot that has only one value here.
template <auto value>
constexpr FlagView fixed_flag(std::string_view name) {
  return {name, [](JavaThread& thread) { return box_flag(thread, value); }, [] { return true; }};
}

// clang-format off
#define MINISPOT_FLAG_VIEW(type, name, initial, meaning)                           \
  FlagView{#name, [](JavaThread& thread) { return box_flag(thread, flags.name); }, \
           [] { return flags.name == Flags().name; }},
constexpr std::array kFlagViews = {
    MINISPOT_FLAGS(MINISPOT_FLAG_VIEW)
    // Libraries that estimate the size of objects ask for these.
    fixed_flag<true>("UseCompressedOops"),
    fixed_flag<true>("UseCompressedClassPointers"),
    fixed_flag<int64_t{kObjectAlignment}>("ObjectAlignmentInBytes"),
};
#undef MINISPOT_FLAG_VIEW
// clang-format on

Object* origin_of(JavaThread& thread, const FlagView& flag) {
  Class& origin_class = jdk_class(thread, "com/sun/management/VMOption$Origin");
  Object* name = new_string(thread, flag.is_default() ? "DEFAULT" : "VM_CREATION");
  constexpr std::string_view kDescriptor = "(Ljava/lang/String;)Lcom/sun/management/VMOption$Origin;";
  return call_static(thread, origin_class, "valueOf", kDescriptor, {name}).as_object();
}

Object* new_flag(JavaThread& thread, Class& flag_class, const FlagView& flag) {
  HandleScope scope(thread);
  const Handle<Object> origin = scope.keep(origin_of(thread, flag));
  const Handle<Object> name = scope.keep(new_string(thread, flag.name));
  const Handle<Object> value = scope.keep(flag.box(thread));
  constexpr bool kIsWritable = false;
  constexpr bool kIsExternal = true;
  return construct(thread, flag_class, "(Ljava/lang/String;Ljava/lang/Object;ZZLcom/sun/management/VMOption$Origin;)V",
                   {name, value, kIsWritable, kIsExternal, origin});
}

int32_t flag_count(JavaThread& /*thread*/, Unused /*klass*/) { return kFlagViews.size(); }

// The library names one flag, or with null all of them.
int32_t find_flags(JavaThread& thread, Class& flag_class, RefArray* names, Handle<RefArray> found, int32_t /*count*/) {
  const std::optional<std::string> wanted =
      names == nullptr ? std::nullopt : std::optional(string_to_utf8(names->at(0)));
  int32_t count = 0;
  for (const FlagView& flag : kFlagViews) {
    if (wanted && flag.name != *wanted) continue;
    const Object* object = new_flag(thread, flag_class, flag);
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
     }},
};

}  // namespace minispot
