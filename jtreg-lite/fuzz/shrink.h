// Makes a failing program small.
#pragma once

#include <functional>

#include "jtreg-lite/fuzz/code.h"
#include "jtreg-lite/fuzz/grammar.h"

namespace minispot::jtreg {

// Shortens `part`, which lies in `code`, for as long as `still_fails` says so of the whole. Each piece is tried
// as the grammar's simplest forms of its symbol, and as each of the nearest pieces inside it that have its symbol.
// Many of these do not compile, which `still_fails` has to find out.
void shrink(Code& code, Code& part, const Grammar& grammar, const std::function<bool(const Code&)>& still_fails);

}  // namespace minispot::jtreg
