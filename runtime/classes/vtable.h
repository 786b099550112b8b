// Lays out a class's table of virtual methods, by the rules of overriding (JVMS 5.4.5).
//
//     public class A { public void f() {}  public void g() {} }               Object's slots | A.f | A.g
//     public class B extends A { public void g() {}  public void h() {} }     Object's slots | A.f | B.g | B.h
//
// A slot means the same method in every subclass, so a virtual call is a load from the receiver's class.
#pragma once

#include <span>
#include <vector>

#include "runtime/classes/class.h"

namespace minispot {

// Also sets the `vtable_index` of each method that gets one. An interface has just the table of Object.
std::vector<Method*> build_vtable(Class* super, const Package& package, const ClassFile& file,
                                  std::span<Method> methods);

}  // namespace minispot
