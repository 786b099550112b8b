// Makes an image: a run notes what it used, and a VM with -Xshare:dump assembles that, and saves itself.
#pragma once

namespace minispot {
class JavaThread;
}

namespace minispot::image {

// At exit, for BootImageListOutput.
void record_recipe_if_asked();

// For -Xshare:dump: before the heap is made, just before the library boots, and after it has.
void configure_for_dump();
void begin_dump();
[[noreturn]] void finish_dump(JavaThread& thread);

}  // namespace minispot::image
