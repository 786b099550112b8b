// The lines of -Xlog:exceptions.
#pragma once

#include "base/log_topics.h"

namespace minispot {

struct Method;
class Object;

// `kind` is "interpreter" or "compiled". The caller has asked `is_noted`.
void note_exception(const Object* throwable, std::string_view kind, const Method& method, int bci);

}  // namespace minispot
