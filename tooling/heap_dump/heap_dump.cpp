#include "tooling/heap_dump/heap_dump.h"

#include <chrono>
#include <cstdio>
#include <filesystem>

#include "base/flags.h"
#include "base/user_commands.h"
#include "jdk/java_objects.h"
#include "jdk/native_binding.h"
#include "runtime/memory/collection.h"
#include "runtime/threads/safepoint.h"
#include "tooling/heap_dump/items.h"

namespace minispot {
namespace {

std::string announcement_of(const HeapDumpRequest& request) { return "Dumping heap to " + request.path + " ...\n"; }

DumpFile open_dump(const HeapDumpRequest& request) {
  if (!request.may_overwrite) return {request.path, request.gzip_level, false};
  const SafeScope safe(*JavaThread::current());  // What is there may be a pipe with no reader yet.
  return {request.path, request.gzip_level, true};
}

// Returns what went wrong, or an empty string.
std::string write_dump(const HeapDumpRequest& request, Report& out) {
  const auto start = std::chrono::steady_clock::now();
  DumpFile file = open_dump(request);
  if (!file.error().empty()) {
    out.line("Unable to create {}: {}", request.path, file.error());
    return file.error();
  }
  const auto write = [&] { hprof::write_heap(file); };
  request.live_only ? collect_and_inspect("Heap Dump Initiated GC", write) : stop_the_world(write);
  file.close();
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  if (file.error().empty()) {
    out.line("Heap dump file created [{} bytes in {:.3f} secs]", file.size(), time.count());
  } else {
    out.line("Dump file is incomplete: {}", file.error());
  }
  return file.error();
}

std::string next_path_from_flags() {
  static int earlier_dumps = 0;
  std::filesystem::path path = with_process_id(flags.HeapDumpPath);
  if (std::error_code ignored; path.empty() || is_directory(path, ignored)) {
    path /= with_process_id(flags.HeapDumpGzipLevel != 0 ? "java_pid%p.hprof.gz" : "java_pid%p.hprof");
  }
  if (earlier_dumps != 0) path += fmt::format(".{}", earlier_dumps);
  earlier_dumps++;
  return path;
}

void dump_heap_for_bean(JavaThread& thread, Unused /*self*/, Handle<Object> path, bool live_only) {
  non_null(thread, path.get());
  Report unread;
  const std::string error = write_dump({.path = platform_text_of(thread, path), .live_only = live_only}, unread);
  if (!error.empty()) throw_object(thread, new_throwable(thread, jdk_class(thread, "java/io/IOException"), error));
}

}  // namespace

void dump_heap(const HeapDumpRequest& request, Report& out) {
  out.text += announcement_of(request);
  write_dump(request, out);
}

void dump_heap_as_flags_say() {
  stop_the_world([] {
    const HeapDumpRequest request = {.path = next_path_from_flags(),
                                     .gzip_level = static_cast<int>(flags.HeapDumpGzipLevel)};
    dprintf(vm_output(), "%s", announcement_of(request).c_str());
    Report out;
    write_dump(request, out);
    dprintf(vm_output(), "%s", out.text.c_str());
  });
}

VM_NATIVES(kHeapDumpNatives) = {
    {"com/sun/management/internal/HotSpotDiagnostic", {{"dumpHeap0", direct<dump_heap_for_bean>}}},
};

}  // namespace minispot
