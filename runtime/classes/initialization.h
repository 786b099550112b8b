// Links (JVMS 5.4) and initializes (JVMS 5.5) classes. The first is in linking.cpp.
//
//     Loaded -> Linked -> Initializing -> Initialized, or Failed for good
#pragma once

namespace minispot {

class JavaThread;
struct Class;

// Verifies the class and its supertypes, and prepares their methods and pools to run.
void link_class(JavaThread& thread, Class& klass);
// The last step of that. No other thread initializes the class before the agents have heard that it is linked.
void mark_as_linked(JavaThread& thread, Class& klass);
// Before Java 9, any method of a class may store to its final fields. The compilers must not take those for constants.
// Returns whether the current edition does so to one that was not known yet.
bool find_finals_stored_late(Class& klass);
// Returns when the class is initialized, or if this thread is initializing it. Quick if it already is.
void initialize_class(JavaThread& thread, Class& klass);

}  // namespace minispot
