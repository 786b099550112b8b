// Who may use a class or a member (JVMS 5.4.4).
#pragma once

#include <cstdint>
#include <string>

namespace minispot {

class JavaThread;
struct Class;

bool in_same_package(const Class& a, const Class& b);

bool can_access_class(const Class& accessor, const Class& target);
// The message of the IllegalAccessError.
std::string why_class_is_inaccessible(const Class& accessor, const Class& target);

// The same for a class that cannot access one of its direct supertypes.
std::string why_supertype_is_inaccessible(const Class& klass, const Class& supertype);

// For a member that `holder` declares with `access_flags`, named through the class `named`. A private member may need
// nest hosts loaded; with a null thread it then counts as inaccessible.
bool can_access_member(JavaThread* thread, Class& accessor, Class& named, Class& holder, uint16_t access_flags);

// The class itself, if its NestHost attribute is missing or does not hold.
Class& nest_host_of(JavaThread& thread, Class& klass);

// "class", "abstract class" or "interface".
const char* describe_kind(const Class& klass);
// "A is in module java.base of loader 'bootstrap'", and the same for two classes, as HotSpot's messages end.
std::string describe_origin(const Class& klass);
// The same, and for a program's own loader ", parent loader 'app'".
std::string describe_origin_and_parent(const Class& klass);
std::string describe_origins(const Class& a, const Class& b);

}  // namespace minispot
