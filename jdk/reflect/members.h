// Between the VM's members and the objects of java.lang.reflect that stand for them.
#pragma once

namespace minispot {

class JavaThread;
class Object;
struct Field;
struct Method;

// A new Method or Constructor.
Object* reflect_executable(JavaThread& thread, Method& method);
Object* reflect_field(JavaThread& thread, Field& field);

Method& method_of_executable(Object* executable);
Field& field_of_reflected(Object* field);

}  // namespace minispot
