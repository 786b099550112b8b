// JNI's functions for strings. Native code always gets a copy, with a zero after it.
#include "runtime/classes/strings.h"

#include "classfile/modified_utf8.h"
#include "jdk/jni/function_table.h"
#include "jdk/native_adapter.h"
#include "runtime/classes/known_fields.h"

namespace minispot {
namespace {

constexpr uint8_t kLatin1Coder = 0;  // String.LATIN1

Object* from_utf16(JavaThread& thread, const char16_t* units, jsize length) {
  if (length < 0) throw_formatted(thread, KnownClass::NegativeArraySizeException, "{}", length);
  return new_string(thread, std::u16string_view(units, length));
}

Object* from_utf8(JavaThread& thread, const char* text) { return text == nullptr ? nullptr : new_string(thread, text); }

jsize utf16_length(JavaThread& thread, Object* string) { return string_length(non_null(thread, string)); }

jsize utf8_length(JavaThread& thread, Object* string) {
  return static_cast<jsize>(string_to_utf8(non_null(thread, string)).size());
}

template <typename Char>
Char* copy_for_native_code(const std::basic_string<Char>& text, jboolean* is_copy) {
  if (is_copy != nullptr) *is_copy = JNI_TRUE;
  auto* copy = new Char[text.size() + 1];
  std::copy_n(text.c_str(), text.size() + 1, copy);
  return copy;
}

// AllocObject makes a string without them.
bool has_characters(JavaThread& thread, Object* string) {
  return non_null(thread, string)->get_ref(known_fields.String_value) != nullptr;
}

char16_t* copy_utf16(JavaThread& thread, Object* string, jboolean* is_copy) {
  return has_characters(thread, string) ? copy_for_native_code(string_to_utf16(string), is_copy) : nullptr;
}

char* copy_utf8(JavaThread& thread, Object* string, jboolean* is_copy) {
  return has_characters(thread, string) ? copy_for_native_code(string_to_utf8(string), is_copy) : nullptr;
}

void release_utf16(JNIEnv* /*env*/, jstring /*string*/, const jchar* copy) {
  delete[] reinterpret_cast<const char16_t*>(copy);
}

void release_utf8(JNIEnv* /*env*/, jstring /*string*/, const char* copy) { delete[] copy; }

void check_region(JavaThread& thread, Object* string, jsize start, jsize length) {
  if (start < 0 || length < 0 || start > utf16_length(thread, string) - length) {
    throw_new(thread, KnownClass::StringIndexOutOfBoundsException);
  }
}

void get_utf16_region(JavaThread& thread, Object* string, jsize start, jsize length, jchar* buffer) {
  check_region(thread, string, start, length);
  if (length == 0) return;
  auto* value = string->get_ref<Array>(known_fields.String_value);
  if (string->get<uint8_t>(known_fields.String_coder) == kLatin1Coder) {
    std::copy_n(value->data<uint8_t>() + start, length, buffer);
  } else {
    std::copy_n(value->data<jchar>() + start, length, buffer);
  }
}

void get_utf8_region(JavaThread& thread, Object* string, jsize start, jsize length, char* buffer) {
  check_region(thread, string, start, length);
  std::vector<jchar> units(length);
  get_utf16_region(thread, string, start, length, units.data());
  std::string text = encode_modified_utf8(std::span<const uint16_t>(units));
  if (buffer != nullptr) std::copy_n(text.c_str(), text.size() + 1, buffer);
}

}  // namespace

void add_string_functions(JNINativeInterface_& table) {
  table.NewString = jni<from_utf16>;
  table.NewStringUTF = jni<from_utf8>;
  table.GetStringLength = jni<utf16_length>;
  table.GetStringUTFLength = jni<utf8_length>;
  table.GetStringChars = jni<copy_utf16>;
  table.GetStringCritical = jni<copy_utf16>;
  table.GetStringUTFChars = jni<copy_utf8>;
  table.ReleaseStringChars = release_utf16;
  table.ReleaseStringCritical = release_utf16;
  table.ReleaseStringUTFChars = release_utf8;
  table.GetStringRegion = jni<get_utf16_region>;
  table.GetStringUTFRegion = jni<get_utf8_region>;
}

}  // namespace minispot
