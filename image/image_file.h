// An image on disk: a header, then the used part of each fixed address range, in whole pages, so that they map back
// copy-on-write with no relocation.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "image/trusted_file.h"

namespace minispot::image {

// A property that the saved library has read, and the value that the VM gave it, if any.
struct FixedProperty {
  std::string name;
  std::optional<std::string> value;
};

// Saves the VM, whose heap has just been collected in full and which runs no Java code afterwards. The file appears
// whole or not at all. Returns what went wrong, or an empty string.
std::string write_image(const std::string& path, const std::string& key, const std::vector<FixedProperty>& properties);

class ImageFile {
 public:
  // Reads and checks the header.
  ImageFile(const std::string& path, const std::string& key);

  // Why the file cannot be used; empty if it can.
  const std::string& fault() const { return fault_; }
  const std::vector<FixedProperty>& fixed_properties() const { return properties_; }
  // Of all that follows the header, as it was written.
  uint64_t checksum() const { return checksum_; }
  // Reads the whole file, which takes longer than a start.
  bool is_intact() const;
  size_t heap_bytes() const { return sizes_[kHeap]; }

  // Into a VM that has reserved its heap, its code cache and the memory for classes, and has put nothing there.
  void load() const;

  // In the file's order. The first two are read, and the others mapped.
  enum Part { kGlobals, kObjectStarts, kHeap, kRootSlots, kMetadata, kCodeMap, kCode, kPartCount };

 private:
  std::string check(const std::string& key);

  TrustedFile file_;
  uint64_t checksum_ = 0;
  uint64_t sizes_[kPartCount] = {};
  std::vector<FixedProperty> properties_;
  std::string fault_;
};

}  // namespace minispot::image
