// The few pointers that lead out of an image: from generated code to C++, and from native methods to their functions.
#pragma once

namespace minispot::image {

// Turns those into the VM into offsets, and unbinds the other natives. No Java code may run afterwards.
void detach_native_addresses();
// Ends the VM if any word that would be saved still looks like a pointer into a library, a stack or malloc's memory.
// What a structure's padding has picked up from the stack can look so too, which is why only VerifyHeap asks for this.
void verify_no_native_addresses();
// Once an image is loaded.
void attach_native_addresses();

}  // namespace minispot::image
