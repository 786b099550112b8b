#include "vm/image/image_file.h"

#include <fcntl.h>
#include <sys/stat.h>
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
constexpr mode_t kWritableByOwnerAlone = 0644;

struct Header {
  uint64_t hash_of_contents() const {
    return std::hash<std::string_view>{}({reinterpret_cast<const char*>(&key_hash), kHeaderSize - sizeof(checksum)});
  }

  uint64_t checksum;
  uint64_t key_hash;
  uint64_t facts_size;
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

Header make_header(const std::string& key, const std::vector<FixedProperty>& properties, size_t facts_size) {
  Header header{};
  header.facts_size = facts_size;
  header.key_hash = std::hash<std::string>{}(key);
  for (int part = 0; part < kPartCount; part++) header.sizes[part] = memory_of(ImageFile::Part(part)).size;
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

bool write_all(int file, const void* bytes, size_t size, off_t offset) {
  for (size_t done = 0; done < size;) {
    const ssize_t written = pwrite(file, static_cast<const char*>(bytes) + done, size - done, offset + done);
    if (written < 0) return false;
    done += written;
  }
  return true;
}

bool write_parts(int file, const Header& header, std::string_view facts) {
  off_t offset = kHeaderSize;
  for (int part = 0; part < kPartCount; part++) {
    const AddressRange memory = memory_of(ImageFile::Part(part));
    if (!write_all(file, reinterpret_cast<const void*>(memory.start), memory.size, offset)) return false;
    offset += static_cast<off_t>(in_whole_pages(memory.size));
  }
  return write_all(file, &header, sizeof(header), 0) && ftruncate(file, offset) == 0 &&
         write_all(file, facts.data(), facts.size(), offset);
}

[[noreturn]] void exit_with_image_half_loaded() {
  print_to(stderr,
           "Error occurred during initialization of VM\nCannot load the boot image: {}. -Xshare:off does without it\n",
           std::strerror(errno));
  std::_Exit(EXIT_FAILURE);
}

}  // namespace

std::string write_image(const std::string& path, const std::string& key, const std::vector<FixedProperty>& properties,
                        std::string_view class_path_facts) {
  const Header header = make_header(key, properties, class_path_facts.size());
  std::string draft = path + ".XXXXXX";
  const int file = mkstemp(draft.data());
  if (file < 0) return std::strerror(errno);
  const bool is_written = write_parts(file, header, class_path_facts) && fchmod(file, kWritableByOwnerAlone) == 0 &&
                          fdatasync(file) == 0 && rename(draft.c_str(), path.c_str()) == 0;
  std::string fault = is_written ? "" : std::strerror(errno);
  close(file);
  if (!is_written) unlink(draft.c_str());
  return fault;
}

// Opening a pipe must not wait for its writer.
ImageFile::ImageFile(const std::string& path, const std::string& key, uid_t trusted_owner)
    : file_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  fault_ = file_ < 0 ? std::strerror(errno) : check(key, trusted_owner);
}

ImageFile::~ImageFile() {
  if (file_ >= 0) close(file_);
}

std::string ImageFile::check(const std::string& key, uid_t trusted_owner) {
  struct stat status {};
  if (fstat(file_, &status) != 0 || !S_ISREG(status.st_mode)) return "it is not a file";
  const bool is_owner_trusted = status.st_uid == 0 || status.st_uid == geteuid() || status.st_uid == trusted_owner;
  if (!is_owner_trusted || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) return "another user can write it";
  struct statvfs volume {};
  if (fstatvfs(file_, &volume) == 0 && (volume.f_flag & ST_NOEXEC) != 0) return "its file system forbids running code";

  Header header;
  if (pread(file_, &header, sizeof(header), 0) != sizeof(header)) return "it is cut off";
  if (header.checksum != header.hash_of_contents()) return "it is damaged, or is no image";
  if (header.key_hash != std::hash<std::string>{}(key)) return "it is for another build, JDK or processor";
  const uint64_t size = std::transform_reduce(std::begin(header.sizes), std::end(header.sizes), uint64_t{kHeaderSize},
                                              std::plus(), in_whole_pages);
  if (static_cast<uint64_t>(status.st_size) != size + header.facts_size) return "it is cut off, or has grown";
  class_path_facts_.resize(header.facts_size);
  if (pread(file_, class_path_facts_.data(), header.facts_size, static_cast<off_t>(size)) !=
      std::ssize(class_path_facts_)) {
    return "it cannot be read";
  }
  std::ranges::copy(header.sizes, sizes_);
  properties_ = properties_in(header);
  return "";
}

void ImageFile::load() const {
  leave_metadata_to_image(sizes_[kMetadata]);
  java_heap().adopt_old_objects(sizes_[kHeap]);
  off_t offset = kHeaderSize;
  for (int part = 0; part < kPartCount; part++) {
    const uintptr_t start = memory_of(Part(part)).start;
    const uint64_t size = sizes_[part];
    const bool is_loaded =
        part < kHeap ? pread(file_, reinterpret_cast<void*>(start), size, offset) == static_cast<ssize_t>(size)
                     : map_file_over({start, in_whole_pages(size)}, file_, offset, part == kCode);
    if (!is_loaded) exit_with_image_half_loaded();
    offset += static_cast<off_t>(in_whole_pages(size));
  }
}

}  // namespace minispot::image
