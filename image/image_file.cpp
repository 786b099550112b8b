#include "image/image_file.h"

#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <numeric>

#include "base/image_data.h"
#include "base/print.h"
#include "heap/root_group.h"
#include "runtime/classes/metadata_pool.h"
#include "runtime/code/code_cache.h"
#include "runtime/memory/java_heap.h"

namespace minispot::image {
namespace {

using enum ImageFile::Part;

constexpr size_t kHeaderSize = 4 * kPageSize;

struct Header {
  uint64_t hash_of_contents() const { return checksum_of(&key_hash, kHeaderSize - sizeof(checksum)); }

  uint64_t checksum;
  uint64_t key_hash;
  uint64_t checksum_of_parts;
  uint64_t sizes[kPartCount];
  // Each is NAME or NAME=VALUE, and ends with a NUL.
  char properties[kHeaderSize - (3 + kPartCount) * sizeof(uint64_t)];
};
static_assert(sizeof(Header) == kHeaderSize);

uint64_t in_whole_pages(uint64_t size) { return align_up(size, kPageSize); }

AddressRange memory_of(ImageFile::Part part) {
  const std::span<Ref> object_starts = java_heap().old_object_starts();
  switch (part) {
    case kGlobals: return image_globals();
    case kObjectStarts: return {reinterpret_cast<uintptr_t>(object_starts.data()), object_starts.size_bytes()};
    case kHeap: return java_heap().old_objects();
    case kRootSlots: return {kRootSlotRange.start, RootGroup::used_bytes()};
    case kMetadata: return {kMetadataRange.start, metadata_extent()};
    case kCodeMap: return {kCodeMapRange.start, code_map_extent()};
    default: return {kCodeRange.start, code_cache_extent()};
  }
}

Header make_header(const std::string& key, const std::vector<FixedProperty>& properties) {
  Header header{};
  header.key_hash = std::hash<std::string>{}(key);
  for (int part = 0; part < kPartCount; part++) {
    const AddressRange memory = memory_of(ImageFile::Part(part));
    header.sizes[part] = memory.size;
    header.checksum_of_parts += checksum_of(reinterpret_cast<const void*>(memory.start), memory.size);
  }
  std::string text;
  for (const FixedProperty& property : properties) {
    text += property.name + (property.value ? "=" + *property.value : "") + '\0';
  }
  GUARANTEE(text.size() < sizeof(header.properties));
  std::ranges::copy(text, header.properties);
  header.checksum = header.hash_of_contents();
  return header;
}

std::vector<FixedProperty> properties_in(const Header& header) {
  std::vector<FixedProperty> properties;
  for (const char* next = header.properties; *next != '\0'; next += std::strlen(next) + 1) {
    const std::string_view text = next;
    const size_t equals = text.find('=');
    properties.push_back({std::string(text.substr(0, equals)), std::nullopt});
    if (equals != std::string_view::npos) properties.back().value = text.substr(equals + 1);
  }
  return properties;
}

bool write_parts(int file, const Header& header) {
  off_t offset = kHeaderSize;
  for (int part = 0; part < kPartCount; part++) {
    const AddressRange memory = memory_of(ImageFile::Part(part));
    if (!write_at(file, reinterpret_cast<const void*>(memory.start), memory.size, offset)) return false;
    offset += static_cast<off_t>(in_whole_pages(memory.size));
  }
  return write_at(file, &header, sizeof(header), 0) && ftruncate(file, offset) == 0;
}

[[noreturn]] void exit_with_image_half_loaded() {
  print_to(stderr,
           "Error occurred during initialization of VM\nCannot load the boot image: {}. -Xshare:off does without it\n",
           std::strerror(errno));
  std::_Exit(EXIT_FAILURE);
}

}  // namespace

std::string write_image(const std::string& path, const std::string& key, const std::vector<FixedProperty>& properties) {
  const Header header = make_header(key, properties);
  return write_whole_file(path, [&](int file) { return write_parts(file, header); });
}

ImageFile::ImageFile(const std::string& path, const std::string& key) : file_(path) {
  fault_ = file_.fault().empty() ? check(key) : file_.fault();
}

std::string ImageFile::check(const std::string& key) {
  struct statvfs volume {};
  if (fstatvfs(file_.descriptor(), &volume) == 0 && (volume.f_flag & ST_NOEXEC) != 0)
    return "its file system forbids running code";

  Header header;
  if (pread(file_.descriptor(), &header, sizeof(header), 0) != sizeof(header)) return "it is cut off";
  if (header.checksum != header.hash_of_contents()) return "it is damaged, or is no image";
  if (header.key_hash != std::hash<std::string>{}(key)) return "it is for another build, JDK or processor";
  const uint64_t size = std::transform_reduce(std::begin(header.sizes), std::end(header.sizes), uint64_t{kHeaderSize},
                                              std::plus(), in_whole_pages);
  if (file_.size() != size) return "it is cut off, or has grown";
  checksum_ = header.checksum_of_parts;
  std::ranges::copy(header.sizes, sizes_);
  properties_ = properties_in(header);
  return "";
}

bool ImageFile::is_intact() const {
  const std::span<const uint8_t> bytes = file_.map();
  if (bytes.empty()) return true;
  uint64_t sum = 0;
  uint64_t offset = kHeaderSize;
  for (const uint64_t size : sizes_) {
    sum += checksum_of(bytes.data() + offset, size);
    offset += in_whole_pages(size);
  }
  return sum == checksum_;
}

void ImageFile::load() const {
  set_metadata_aside(sizes_[kMetadata]);
  java_heap().adopt_old_objects(sizes_[kHeap]);
  off_t offset = kHeaderSize;
  for (int part = 0; part < kPartCount; part++) {
    const uintptr_t start = memory_of(Part(part)).start;
    const uint64_t size = sizes_[part];
    const bool is_loaded =
        part < kHeap
            ? pread(file_.descriptor(), reinterpret_cast<void*>(start), size, offset) == static_cast<ssize_t>(size)
            : map_file_over({start, in_whole_pages(size)}, file_.descriptor(), offset, part == kCode);
    if (!is_loaded) exit_with_image_half_loaded();
    offset += static_cast<off_t>(in_whole_pages(size));
  }
}

}  // namespace minispot::image
