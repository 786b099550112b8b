// The plain words that the answers are made of.
#pragma once

#include "explain/tool/run_log.h"

namespace minispot::explain {

// "12,000"
std::string grouped(int64_t number);
// "1 call", "12,000 calls"
std::string counted(int64_t count, std::string_view noun);
// Drops what makes the name of a hidden class, such as a lambda's, differ from run to run.
std::string without_addresses(std::string text);
// "Demo::test(int, String)"
std::string signature_text(const Method& method);
// "line 7" within `context`, and "Point::<init> line 3" elsewhere.
std::string place_text(const Place& place, const Method& context);
// "tier 4 (C2)", "tier 3 (C1, profiling), for the loop at bytecode 12"
std::string tier_text(const Compilation& compilation);

// "line 7: new Point (GlobalEscape): kept on the heap; it is stored in a static field at line 9"
std::string allocation_text(const Allocation& allocation, const Method& context);
// What a trap of this reason counts on: "an index is in range (range_check)".
std::string bet_text(const std::string& trap_reason);
// What would get the call inlined; empty if nothing would, or it would not pay.
std::string cure_text(const Call& call, const RunLog& log);

}  // namespace minispot::explain
