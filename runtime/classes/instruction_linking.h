// Links any instruction that names the constant pool, for generated code that has found its cell empty.
#pragma once

#include <cstdint>

namespace minispot {

class JavaThread;
struct MethodBody;

// Gives the word that the cell has now, or will have once a class is initialized (constant_pool.h).
uint32_t link_instruction(JavaThread& thread, const MethodBody& body, int32_t bci);

}  // namespace minispot
