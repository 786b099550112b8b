// What other natives need of java.lang.Class.
#pragma once

namespace minispot {

class JavaThread;
class Object;
struct Class;

// Class.isInstance, isAssignableFrom and getSuperclass. They take primitive classes too.
bool class_has_instance(JavaThread& thread, Class& klass, Object* object);
bool is_assignable_from(JavaThread& thread, Class& klass, Class& other);
Class* superclass_of(JavaThread& thread, Class& klass);

// What Class.getName() returns: an interned string, which the mirror caches.
Object* class_name_string(JavaThread& thread, Class& klass);

}  // namespace minispot
