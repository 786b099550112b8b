// A security manager's say over which packages a class may name (SecurityManager.checkPackageAccess).
//
// It is asked once for each pair of a class and a protection domain. As on HotSpot, a domain keeps the classes that it
// got before there was a manager.
#pragma once

#include "heap/handles.h"

namespace minispot {

class JavaThread;
struct Class;
struct Loader;

// `asked` has just given `klass` to the code of `user`. Throws what the manager throws.
void check_package_access(JavaThread& thread, const Class& user, Loader& asked, const Class& klass);
// The same for a class that `definer` is defining in `domain`, which may be null.
void check_supertype_package(JavaThread& thread, Loader& definer, Handle<Object> domain, const Class& supertype);

bool has_security_manager();
// Whether a compiler may link the code of `user` without running that check. Needs no Java thread.
bool may_link_unchecked(const Class& user);
// Before each class is initialized. If it heralds a security manager, all that was linked unchecked is undone.
void watch_for_security_manager(const Class& klass);

}  // namespace minispot
