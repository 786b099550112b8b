// Carries the class that a call site has always passed into the methods that are inlined there.
//
//     map.get(name)    inlines    key.hashCode(),    whose own profile has the keys of all maps
//
// The class travels in a Pi that proves nothing, and costs nothing. Only a call or a type test that gains by it makes
// the bet, and TrapReason::CallersClass charges its loss to the compiled method.
#pragma once

#include "c2/parse/builder.h"

namespace minispot::c2 {

Node* expecting_class(Builder& builder, Node* object, Class& klass);
// Null if there is none, or if the object's type rules it out.
Class* expected_class_of(const Node* object);
// Once inlining is over. Returns whether there were any.
bool drop_expected_classes(Graph& graph);

}  // namespace minispot::c2
