#include "runtime/classes/strings.h"

#include <algorithm>
#include <mutex>

#include "base/flags.h"
#include "base/image_data.h"
#include "classfile/modified_utf8.h"
#include "runtime/classes/known_classes.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/loading.h"
#include "runtime/classes/metadata_containers.h"
#include "runtime/classes/name_table.h"
#include "runtime/memory/allocation.h"
#include "runtime/memory/java_heap.h"
#include "runtime/threads/java_thread.h"

namespace minispot {
namespace {

enum class Coder : uint8_t { Latin1, Utf16 };

// A string as the library stores it. Equal strings have equal contents, since Latin-1 is used wherever it fits,
// or without CompactStrings nowhere.
struct Contents {
  std::string_view bytes;
  Coder coder;

  bool operator==(const Contents&) const = default;
};

// Good until the next safepoint. A string whose constructor has not run, which JNI can make, counts as empty.
Contents contents_of(const Object* string) {
  const Array* value = string->get_ref<Array>(known_fields.String_value);
  if (value == nullptr) return {{}, Coder::Latin1};
  return {{value->data<char>(), static_cast<size_t>(value->length())}, string->get<Coder>(known_fields.String_coder)};
}

template <typename Unit>
std::span<const Unit> units_of(Contents contents) {
  return {reinterpret_cast<const Unit*>(contents.bytes.data()), contents.bytes.size() / sizeof(Unit)};
}

// The result may point into `buffer`.
Contents decode_text(std::string_view text, std::string& buffer) {
  if (flags.CompactStrings && is_ascii(text)) return {text, Coder::Latin1};
  DecodedSize size = decoded_size(text);
  size.is_latin1 &= flags.CompactStrings;
  buffer.resize(size.is_latin1 ? size.length : size.length * sizeof(uint16_t));
  if (size.is_latin1) {
    decode_modified_utf8(text, reinterpret_cast<uint8_t*>(buffer.data()));
  } else {
    decode_modified_utf8(text, reinterpret_cast<uint16_t*>(buffer.data()));
  }
  return {buffer, size.is_latin1 ? Coder::Latin1 : Coder::Utf16};
}

// `contents` is outside the heap.
Object* allocate_string(JavaThread& thread, Contents contents) {
  HandleScope scope(thread);
  const auto length = static_cast<int32_t>(contents.bytes.size());
  const Handle<Array> value = scope.keep(new_array(thread, primitive_array_class(BasicType::Byte), length));
  contents.bytes.copy(value->data<char>(), length);
  Object* string = new_instance(thread, known_class(KnownClass::String));
  string->put_ref(known_fields.String_value, value.get());
  string->put(known_fields.String_coder, contents.coder);
  return string;
}

// Open addressing. A string that died leaves its hash behind, so that probes go on past it.
class StringTable {
 public:
  Object* find(Contents contents) {
    const std::lock_guard guard(lock_);
    return decode(probe(contents, hash_of(contents)).string);
  }

  // If there is no memory for it, the table stays as it was.
  Object* find_or_add(Object* string) {
    const std::lock_guard guard(lock_);
    if (used_ >= entries_.size() / 4 * 3) rebuild();
    const Contents contents = contents_of(string);
    const uint32_t hash = hash_of(contents);
    Entry& entry = probe(contents, hash);
    if (entry.string == 0) {
      young_.push_back(&entry - entries_.data());
      entry = {hash, encode(string)};
      used_++;
      live_++;
    }
    return decode(entry.string);
  }

  std::string describe() const {
    return fmt::format("StringTable statistics:\nNumber of buckets       : {:9}\nNumber of entries       : {:9}\n",
                       entries_.size(), live_);
  }

  void visit_all(RefVisitor visitor) {
    for (Entry& entry : entries_) visit(entry, visitor);
  }

  void visit_young(RefVisitor visitor) {
    for (const uint32_t index : young_) visit(entries_[index], visitor);
  }

  void tidy() {
    const AddressRange old = java_heap().old_objects();
    std::erase_if(young_, [&](uint32_t index) { return !is_young(entries_[index], old); });
    if (entries_.size() <= kSparse * size_for_live()) return;
    rebuild();
    young_.shrink_to_fit();
  }

 private:
  struct Entry {
    uint32_t hash = 0;  // 0 marks an entry that was never used
    Ref string = 0;
  };
  static constexpr size_t kSmallestSize = 4096;
  // A table that is more than this many times too large shrinks.
  static constexpr size_t kSparse = 4;

  static uint32_t hash_of(Contents contents) { return std::max(hash_name(contents.bytes), 1U); }
  static bool is_young(Entry entry, AddressRange old) {
    return entry.string != 0 && !old.contains(decode(entry.string));
  }
  size_t size_for_live() const { return std::max(kSmallestSize, std::bit_ceil(live_ * 2)); }

  void visit(Entry& entry, RefVisitor visitor) {
    if (entry.string == 0) return;
    visitor(entry.string);
    if (entry.string == 0) live_--;
  }

  Entry& probe(Contents contents, uint32_t hash) {
    for (size_t index = hash;; index++) {
      Entry& entry = entries_[index & (entries_.size() - 1)];
      if (entry.hash == 0) return entry;
      if (entry.hash == hash && entry.string != 0 && contents_of(decode(entry.string)) == contents) return entry;
    }
  }

  // No more strings are young than `young_` has listed, so only the first step can fail.
  void rebuild() {
    const MetadataVector<Entry> earlier = std::exchange(entries_, MetadataVector<Entry>(size_for_live()));
    const AddressRange old = java_heap().old_objects();
    const size_t mask = entries_.size() - 1;
    young_.clear();
    for (const Entry entry : earlier) {
      if (entry.string == 0) continue;
      size_t index = entry.hash & mask;
      while (entries_[index].hash != 0) index = (index + 1) & mask;
      entries_[index] = entry;
      if (is_young(entry, old)) young_.push_back(index);
    }
    used_ = live_;
  }

  std::mutex lock_;
  MetadataVector<Entry> entries_ = MetadataVector<Entry>(kSmallestSize);
  MetadataVector<uint32_t> young_;  // the entries whose strings may be young
  size_t used_ = 0;
  size_t live_ = 0;
};

IN_IMAGE InMetadata<StringTable> table;

}  // namespace

void visit_interned_strings(RefVisitor visitor) { table->visit_all(visitor); }
void visit_young_interned_strings(RefVisitor visitor) { table->visit_young(visitor); }
void tidy_interned_strings() { table->tidy(); }
std::string describe_string_table() { return table->describe(); }

Object* new_string(JavaThread& thread, std::string_view text) {
  std::string buffer;
  return allocate_string(thread, decode_text(text, buffer));
}

Object* new_string(JavaThread& thread, std::u16string_view text) {
  if (flags.CompactStrings && std::ranges::all_of(text, [](char16_t unit) { return unit <= UINT8_MAX; })) {
    return allocate_string(thread, {std::string(text.begin(), text.end()), Coder::Latin1});
  }
  return allocate_string(thread,
                         {{reinterpret_cast<const char*>(text.data()), text.size() * sizeof(char16_t)}, Coder::Utf16});
}

Object* intern_string(JavaThread& thread, std::string_view text) {
  std::string buffer;
  const Contents contents = decode_text(text, buffer);
  if (Object* interned = table->find(contents)) return interned;
  return table->find_or_add(allocate_string(thread, contents));
}

Object* intern_string(JavaThread& /*thread*/, Handle<Object> string) { return table->find_or_add(string.get()); }

int32_t string_length(Object* string) {
  const Contents contents = contents_of(string);
  return static_cast<int32_t>(contents.coder == Coder::Latin1 ? contents.bytes.size()
                                                              : units_of<char16_t>(contents).size());
}

std::u16string string_to_utf16(Object* string) {
  const Contents contents = contents_of(string);
  const auto widen = [](auto units) { return std::u16string(units.begin(), units.end()); };
  return contents.coder == Coder::Latin1 ? widen(units_of<uint8_t>(contents)) : widen(units_of<char16_t>(contents));
}

std::string string_to_utf8(Object* string) {
  const Contents contents = contents_of(string);
  return contents.coder == Coder::Latin1 ? encode_modified_utf8(units_of<uint8_t>(contents))
                                         : encode_modified_utf8(units_of<uint16_t>(contents));
}

}  // namespace minispot
