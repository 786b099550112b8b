// What other natives need of java.lang.Class.
#pragma once

#include <cstdint>

namespace minispot {

class JavaThread;
class Object;
struct Class;

// What Class.getName() returns: an interned string, which the mirror caches.
Object* class_name_string(JavaThread& thread, Class& klass);

// Class.getModifiers(): a nested class's are those of its source, which its InnerClasses attribute records.
int32_t class_modifiers(JavaThread& thread, Class& klass);

}  // namespace minispot
