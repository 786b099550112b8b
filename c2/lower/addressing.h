// Makes the base register of each memory access a node of its own, so that the scheduler shares it between accesses
// and takes it out of loops.
//
//     LoadElement(a, i)       =>  LoadElement(Decode(a), i)          x86-64 scales only one register
//     LoadField(constant)     =>  LoadField(InRegister(constant))    objects move, so even a constant is loaded
#pragma once

#include "c2/ir/graph.h"

namespace minispot::c2 {

// The shift in the offset of a raw access, beside any constant, if an address can do it. Else null.
const Node* scaled_part_of(const Node* offset);

void expose_base_registers(Graph& graph);

}  // namespace minispot::c2
