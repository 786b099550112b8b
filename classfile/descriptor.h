// Field and method descriptors, and class names (JVMS 4.2, 4.3). All but the checks expect valid text.
#pragma once

#include <string>
#include <string_view>

#include "base/basic_type.h"

namespace minispot {

inline BasicType type_of_descriptor(std::string_view descriptor) { return type_of_letter(descriptor.front()); }

// The field descriptor that `text` starts with.
inline std::string_view first_descriptor(std::string_view text) {
  size_t element = text.find_first_not_of('[');
  return text.substr(0, (text[element] == 'L' ? text.find(';', element) : element) + 1);
}

// The name by which a pool knows a reference type: "Lp/C;" gives "p/C", and an array's descriptor is its name.
inline std::string_view class_name_of_descriptor(std::string_view descriptor) {
  return descriptor.front() == 'L' ? descriptor.substr(1, descriptor.size() - 2) : descriptor;
}

// The parameters of a method, without a receiver:
//     for (std::string_view parameter : Parameters("(I[JLp/C;)V")) ...    // "I", "[J", "Lp/C;"
class Parameters {
 public:
  struct End {};
  struct Iterator {
    std::string_view operator*() const { return first_descriptor(rest); }
    void operator++() { rest.remove_prefix(first_descriptor(rest).size()); }
    bool operator==(End /*end*/) const { return rest.front() == ')'; }
    std::string_view rest;
  };

  explicit Parameters(std::string_view method_descriptor) : text_(method_descriptor.substr(1)) {}
  Iterator begin() const { return {text_}; }
  End end() const { return {}; }

 private:
  std::string_view text_;
};

int parameter_count(std::string_view method_descriptor);
// A long or a double counts twice, and a receiver does not count.
int parameter_slots(std::string_view method_descriptor);
// A field descriptor, or "V".
std::string_view return_descriptor(std::string_view method_descriptor);
inline BasicType return_type(std::string_view method_descriptor) {
  return type_of_descriptor(return_descriptor(method_descriptor));
}

// "java/util/List" gives "java/util"; a class of the unnamed package gives "".
std::string_view package_of(std::string_view class_name);
// As Class.getName() writes it: "java.util.List", "[Ljava.lang.String;".
std::string dotted_name(std::string_view class_name);
std::string slashed_name(std::string_view dotted);
// As source code writes a field descriptor or "V": "int", "java.lang.String[]".
std::string source_type_name(std::string_view descriptor);
// "(I[J)V" gives "int, long[]".
std::string source_parameter_list(std::string_view method_descriptor);

// A class or interface name with slashes, or an array's descriptor.
bool is_valid_class_name(std::string_view name);
bool is_valid_field_name(std::string_view name);
bool is_valid_method_name(std::string_view name);
bool is_valid_field_descriptor(std::string_view descriptor);
bool is_valid_method_descriptor(std::string_view descriptor);

}  // namespace minispot
