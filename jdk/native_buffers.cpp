// The memory that the library takes from the VM as direct buffers: performance counters and the module image.
#include "classfile/class_path.h"
#include "jdk/java_objects.h"
#include "jdk/vm_natives.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/strings.h"

namespace minispot {
namespace {

constexpr int64_t kNanosecondsPerSecond = 1'000'000'000;

// A counter is metadata, so that it lasts and an image can hold it. Only this process can read it.
Object* new_counter(JavaThread& thread, Unused /*perf*/, Unused /*name*/, int32_t /*variability*/, int32_t /*units*/,
                    int64_t value) {
  return new_direct_buffer(thread, boot_loader().arena.make<int64_t>(value), sizeof(value));
}

Object* new_text_counter(JavaThread& thread, Unused /*perf*/, Unused /*name*/, int32_t /*variability*/,
                         int32_t /*units*/, Array* value, int32_t capacity) {
  if (capacity < 0) throw_new(thread, KnownClass::IllegalArgumentException, "negative length");
  auto* bytes = new std::byte[capacity]();
  std::copy_n(non_null(thread, value)->data<std::byte>(), std::min(value->length(), capacity), bytes);
  return new_direct_buffer(thread, bytes, capacity);
}

Object* attach_to_counters(JavaThread& thread, Unused /*perf*/, int32_t /*process*/) {
  throw_new(thread, KnownClass::IllegalArgumentException, "minispot does not share performance counters");
}

Object* attach_as_user(JavaThread& thread, Unused perf, Unused /*user*/, int32_t process, int32_t /*mode*/) {
  return attach_to_counters(thread, perf, process);
}

int64_t ticks(JavaThread& /*thread*/, Unused /*perf*/) { return monotonic_nanoseconds(); }
int64_t ticks_per_second(JavaThread& /*thread*/, Unused /*perf*/) { return kNanosecondsPerSecond; }

// On null the library maps the file through a FileChannel, which takes far longer to start.
Object* map_image(JavaThread& thread, Unused /*klass*/, Object* path) {
  const ByteSpan image = map_module_image(string_to_utf8(non_null(thread, path)));
  if (image.empty() || image.size() > INT32_MAX) return nullptr;
  return new_direct_buffer(thread, const_cast<uint8_t*>(image.data()), static_cast<int32_t>(image.size()));
}

}  // namespace

const VmNatives kNativeBufferNatives = {
    {"jdk/internal/perf/Perf",
     {
         {"registerNatives", direct<do_nothing>},
         {"createLong", direct<new_counter>},
         {"createByteArray", direct<new_text_counter>},
         {"attach", direct<attach_as_user>},
         {"attach0", direct<attach_to_counters>},
         {"highResCounter", direct<ticks>},
         {"highResFrequency", direct<ticks_per_second>},
     }},
    {"jdk/internal/jimage/NativeImageBuffer", {{"getNativeMap", direct<map_image>}}},
};

}  // namespace minispot
