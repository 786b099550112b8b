#include "tooling/redefinition/obsolete_methods.h"

#include <mutex>

#include "runtime/classes/class_builder.h"
#include "runtime/classes/loader.h"

namespace minispot {

struct ObsoleteMethod {
  ObsoleteMethod* next;
  Method method = {};
};

Method& jvmti::method_as_agents_see(MethodBody& body) {
  Method& original = *body.method;
  if (!body.is_obsolete()) return original;
  static std::mutex lock;
  const std::lock_guard guard(lock);
  ObsoleteMethod*& first = body.edition->obsolete_methods;
  for (ObsoleteMethod* each = first; each != nullptr; each = each->next) {
    if (&each->method.body() == &body) return each->method;
  }
  first = body.edition->owner->arena.make<ObsoleteMethod>(first);
  derive_method(first->method, original, original.kind, original.descriptor);
  first->method.access = original.access;
  first->method.current_body = &body;
  return first->method;
}

}  // namespace minispot
