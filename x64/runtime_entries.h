// The runtime functions that generated code of every tier calls, by MacroAssembler::call_runtime and its kin.
// Allocation and locking have theirs in allocation.h and locking.h.
#pragma once

#include <cstdint>

#include "heap/object.h"

namespace minispot {

class JavaThread;
struct Class;

namespace entries {

// Returns once the class is initialized, or is being initialized by this thread.
void initialize_class(JavaThread& thread, Class& klass);
// `lengths` has one 8-byte stack slot for each of `rank` dimensions, the outermost at the lowest address.
Ref new_multi_array(JavaThread& thread, Class& array_class, int32_t rank, const uint64_t* lengths);

// These throw, with HotSpot's messages, and note the failure in the caller's profile.
void throw_null_pointer(JavaThread& thread);
void throw_division_by_zero(JavaThread& thread);
void throw_array_index(JavaThread& thread, int32_t index, int32_t length);
void throw_class_cast(JavaThread& thread, Ref object, Class& target);
void throw_array_store(JavaThread& thread, Ref value);

// Leaves.
float float_remainder(float dividend, float divisor);
double double_remainder(double dividend, double divisor);

}  // namespace entries
}  // namespace minispot
