// Reads the JDK's jimage file in place. It holds a header, a perfect hash table from resource names to locations, the
// locations, their strings, and the resources.
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <map>
#include <mutex>
#include <utility>

#include "classfile/class_path.h"
#include "classfile/compressed_resource.h"
#include "classfile/descriptor.h"

namespace minispot {
namespace {

constexpr uint32_t kImageMagic = 0xCAFEDADA;
constexpr uint32_t kHashMultiplier = 0x01000193;

struct ImageHeader {
  uint32_t magic;
  uint32_t version;
  uint32_t flags;
  uint32_t resource_count;
  uint32_t table_length;
  uint32_t locations_size;
  uint32_t strings_size;
};

// The resource "/packages/java.lang" is a list of these: the modules with that package or one below it.
struct PackageEntry {
  uint32_t is_empty;
  uint32_t module_name;
};

uint32_t hash_path(std::string_view path, uint32_t seed) {
  for (char byte : path) seed = (seed * kHashMultiplier) ^ static_cast<uint8_t>(byte);
  return seed & INT32_MAX;
}

ByteSpan map_file(const std::string& path) {
  const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  struct stat status {};
  void* memory = fstat(file, &status) == 0 ? mmap(nullptr, status.st_size, PROT_READ, MAP_SHARED, file, 0) : MAP_FAILED;
  close(file);
  return memory == MAP_FAILED ? ByteSpan() : ByteSpan(static_cast<const uint8_t*>(memory), status.st_size);
}

struct MappedImages {
  std::mutex mutex;
  std::map<std::string, ByteSpan> by_path;
  std::map<const uint8_t*, std::vector<uint8_t>> decompressed;  // by the address of what is stored
};

// Never destroyed: daemon threads load classes while the process exits.
MappedImages& mapped_images() {
  static auto* images = new MappedImages;
  return *images;
}

// Removes `part` from the start of `text`, if it is there.
bool consume(std::string_view& text, std::string_view part) {
  if (!text.starts_with(part)) return false;
  text.remove_prefix(part.size());
  return true;
}

}  // namespace

ByteSpan map_module_image(const std::string& path) {
  const std::lock_guard lock(mapped_images().mutex);
  // The library knows the file by a link, in java.home.
  std::error_code is_no_link;
  const std::filesystem::path target = std::filesystem::read_symlink(path, is_no_link);
  ByteSpan& bytes = mapped_images().by_path[mapped_images().by_path.contains(target) ? target.native() : path];
  if (bytes.empty()) bytes = map_file(path);
  return bytes;
}

bool lies_in_module_image(const void* address) {
  const std::lock_guard lock(mapped_images().mutex);
  return std::ranges::any_of(mapped_images().by_path, [&](const auto& image) {
    return address >= image.second.data() && address < image.second.data() + image.second.size();
  });
}

// A resource's name is "/module/folder/base.extension", without the parts that are empty.
struct ModuleImage::Location {
  enum Attribute { kEnd, kModule, kFolder, kBase, kExtension, kOffset, kCompressedSize, kSize, kAttributeCount };

  static constexpr int kLengthBits = 3;
  static constexpr int kLengthMask = (1 << kLengthBits) - 1;

  // Each attribute is a byte with its kind above its length less one, then a big-endian value of that length.
  explicit Location(ByteSpan stream) {
    for (size_t at = 0; at < stream.size();) {
      const int kind = stream[at] >> kLengthBits;
      const size_t length = (stream[at] & kLengthMask) + 1;
      const size_t end = at + 1 + length;
      if (kind == kEnd || kind >= kAttributeCount || end > stream.size()) return;
      while (++at < end) values[kind] = values[kind] << 8 | stream[at];
    }
  }

  uint64_t values[kAttributeCount] = {};
};

std::unique_ptr<ModuleImage> ModuleImage::open(const std::string& path, std::string& error) {
  ByteSpan rest = map_module_image(path);
  if (rest.empty()) {
    error = fmt::format("cannot read {}: {}", path, std::strerror(errno));
    return nullptr;
  }
  const auto* header = reinterpret_cast<const ImageHeader*>(rest.data());
  error = fmt::format("{} is not a module image, or is damaged", path);
  if (rest.size() < sizeof(ImageHeader) || header->magic != kImageMagic || header->table_length == 0) return nullptr;
  const size_t table_size = header->table_length * sizeof(uint32_t);
  const size_t index_size = sizeof(ImageHeader) + 2 * table_size + header->locations_size + header->strings_size;
  if (index_size > rest.size()) return nullptr;

  auto take = [&](size_t size) { return std::exchange(rest, rest.subspan(size)).first(size); };
  take(sizeof(ImageHeader));
  std::unique_ptr<ModuleImage> image(new ModuleImage());
  image->table_length_ = header->table_length;
  image->redirects_ = reinterpret_cast<const int32_t*>(take(table_size).data());
  image->location_offsets_ = reinterpret_cast<const uint32_t*>(take(table_size).data());
  image->locations_ = take(header->locations_size);
  image->strings_ = take(header->strings_size);
  image->resources_ = rest;

  if (image->find_class("java.base", "java/lang/Object").empty()) return nullptr;
  error.clear();
  return image;
}

std::string_view ModuleImage::module_of_package(std::string_view package) const {
  std::optional<Location> location = find("/packages/" + dotted_name(package));
  if (!location) return {};
  const ByteSpan entries = contents(*location);
  for (size_t at = 0; at + sizeof(PackageEntry) <= entries.size(); at += sizeof(PackageEntry)) {
    PackageEntry entry;
    std::memcpy(&entry, &entries[at], sizeof(entry));
    if (entry.is_empty == 0) return string_at(entry.module_name);
  }
  return {};
}

ByteSpan ModuleImage::find_class(std::string_view module, std::string_view class_name) const {
  std::optional<Location> location = find(fmt::format("/{}/{}.class", module, class_name));
  return location ? contents(*location) : ByteSpan();
}

std::string_view ModuleImage::built_in_options() const {
  const std::optional<Location> location = find("/java.base/jdk/internal/vm/options");
  const ByteSpan text = location ? contents(*location) : ByteSpan();
  return {reinterpret_cast<const char*>(text.data()), text.size()};
}

std::optional<ModuleImage::Location> ModuleImage::find(std::string_view path) const {
  // A redirect is 0 for no entry, the complement of the slot, or the seed of a second hash.
  const int32_t redirect = redirects_[hash_path(path, kHashMultiplier) % table_length_];
  if (redirect == 0) return std::nullopt;
  const uint32_t slot = redirect < 0 ? ~redirect : hash_path(path, redirect) % table_length_;
  if (slot >= table_length_ || location_offsets_[slot] >= locations_.size()) return std::nullopt;
  const Location location(locations_.subspan(location_offsets_[slot]));

  // The hash is perfect only for the names that are there.
  auto consume_part = [&](std::string_view before, Location::Attribute attribute, std::string_view after) {
    const std::string_view part = string_at(location.values[attribute]);
    return part.empty() || (consume(path, before) && consume(path, part) && consume(path, after));
  };
  const bool is_same = consume_part("/", Location::kModule, "/") && consume_part("", Location::kFolder, "/") &&
                       consume_part("", Location::kBase, "") && consume_part(".", Location::kExtension, "");
  return is_same && path.empty() ? std::optional(location) : std::nullopt;
}

ByteSpan ModuleImage::contents(const Location& location) const {
  const uint64_t offset = location.values[Location::kOffset];
  const uint64_t compressed_size = location.values[Location::kCompressedSize];
  const uint64_t size = compressed_size != 0 ? compressed_size : location.values[Location::kSize];
  if (offset > resources_.size() || size > resources_.size() - offset) return {};
  const ByteSpan stored = resources_.subspan(offset, size);
  return compressed_size != 0 ? decompressed(stored) : stored;
}

// It is kept for good, as the mapped bytes are.
ByteSpan ModuleImage::decompressed(ByteSpan stored) const {
  const std::lock_guard lock(mapped_images().mutex);
  std::vector<uint8_t>& bytes = mapped_images().decompressed[stored.data()];
  if (bytes.empty()) bytes = decompress_resource(stored, [&](uint32_t offset) { return string_at(offset); });
  return bytes;
}

std::string_view ModuleImage::string_at(uint64_t offset) const {
  if (offset >= strings_.size()) return {};
  const char* text = reinterpret_cast<const char*>(&strings_[offset]);
  return {text, strnlen(text, strings_.size() - offset)};
}

}  // namespace minispot
