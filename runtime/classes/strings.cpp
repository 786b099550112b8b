#include "runtime/classes/strings.h"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <vector>

#include "base/image_data.h"
#include "classfile/modified_utf8.h"
#include "runtime/classes/known_classes.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/loading.h"
#include "runtime/classes/metadata_containers.h"
#include "runtime/classes/name_table.h"
#include "runtime/threads/allocation.h"
#include "runtime/threads/collection.h"
#include "runtime/threads/java_thread.h"

namespace minispot {
namespace {

enum class Coder : uint8_t { Latin1, Utf16 };

// A string as the library stores it. Equal strings have equal contents, since Latin-1 is used wherever it fits.
struct Contents {
  std::string_view bytes;
  Coder coder;

  bool operator==(const Contents&) const = default;
};

// Good until the next safepoint.
Contents contents_of(const Object* string) {
  const Array* value = string->get_ref<Array>(known_fields.String_value);
  return {{value->data<char>(), static_cast<size_t>(value->length())}, string->get<Coder>(known_fields.String_coder)};
}

template <typename Unit>
std::span<const Unit> units_of(Contents contents) {
  return {reinterpret_cast<const Unit*>(contents.bytes.data()), contents.bytes.size() / sizeof(Unit)};
}

// The result may point into `buffer`.
Contents decode_text(std::string_view text, std::string& buffer) {
  if (is_ascii(text)) return {text, Coder::Latin1};
  const DecodedSize size = decoded_size(text);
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

  Object* find_or_add(Object* string) {
    const std::lock_guard guard(lock_);
    if (used_ * 2 >= entries_.size()) rebuild();
    const Contents contents = contents_of(string);
    const uint32_t hash = hash_of(contents);
    Entry& entry = probe(contents, hash);
    if (entry.string == 0) {
      entry = {hash, encode(string)};
      used_++;
    }
    return decode(entry.string);
  }

  void visit(RefVisitor visitor) {
    for (Entry& entry : entries_) {
      if (entry.string != 0) visitor(entry.string);
    }
  }

 private:
  struct Entry {
    uint32_t hash = 0;  // 0 marks an entry that was never used
    Ref string = 0;
  };
  static constexpr size_t kSmallestSize = 4096;

  static uint32_t hash_of(Contents contents) { return std::max(hash_name(contents.bytes), 1U); }

  Entry& probe(Contents contents, uint32_t hash) {
    for (size_t index = hash;; index++) {
      Entry& entry = entries_[index & (entries_.size() - 1)];
      if (entry.hash == 0) return entry;
      if (entry.hash == hash && entry.string != 0 && contents_of(decode(entry.string)) == contents) return entry;
    }
  }

  void rebuild() {
    MetadataVector<Entry> live = std::move(entries_);
    std::erase_if(live, [](Entry entry) { return entry.string == 0; });
    entries_.assign(std::max(kSmallestSize, std::bit_ceil(live.size() * 3)), {});
    for (const Entry entry : live) probe(contents_of(decode(entry.string)), entry.hash) = entry;
    used_ = live.size();
  }

  std::mutex lock_;
  MetadataVector<Entry> entries_ = MetadataVector<Entry>(kSmallestSize);
  size_t used_ = 0;
};

IN_IMAGE InMetadata<StringTable> table;

}  // namespace

void register_string_table() {
  add_weak_roots([](RefVisitor visitor) { table->visit(visitor); });
}

Object* new_string(JavaThread& thread, std::string_view text) {
  std::string buffer;
  return allocate_string(thread, decode_text(text, buffer));
}

Object* new_string(JavaThread& thread, std::u16string_view text) {
  if (std::all_of(text.begin(), text.end(), [](char16_t unit) { return unit <= UINT8_MAX; })) {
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
