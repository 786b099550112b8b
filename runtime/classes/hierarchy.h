// What the classes linked so far allow a call or a cast to mean. A new class can change every answer, so compiled code
// that relies on one asks again when it is installed, under hierarchy_lock, and is invalidated from
// Hooks::class_added, which runs after a class joins the hierarchy and before any instance of it can exist.
//
//     abstract class Shape { abstract double area(); }     unique_target(Shape, area) is Circle.area,
//     class Circle extends Shape { double area() {…} }     until another subclass with an area of its own is linked
//
// This is class hierarchy analysis: Dean, Grove and Chambers, ECOOP 1995.
#pragma once

#include <mutex>
#include <vector>

namespace minispot {

struct Class;
struct Method;

// Held while a class joins the hierarchy. Its holder never waits for a safepoint. The queries do not take it.
std::mutex& hierarchy_lock();

// The one method that a call of `method` runs for every instantiable subtype of `receiver`; otherwise null.
// For an interface the verifier proves nothing, so the caller still has to check the receiver's type.
Method* unique_target(Class& receiver, Method& method);
// The one instantiable class that is `type` or a subtype of it; otherwise null. Not for arrays.
Class* unique_concrete_subtype(Class& type);
// One instantiable subtype of `receiver` for each method that a call of `method` may run; empty if there are many.
std::vector<Class*> receivers_by_target(Class& receiver, Method& method);

void add_to_hierarchy(Class& klass);
// At a safepoint, for a class that is unloaded.
void remove_from_hierarchy(Class& klass);

}  // namespace minispot
