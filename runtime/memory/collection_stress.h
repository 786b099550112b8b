// ScavengeALot, MarkALot and FullGCALot: collections at random moments.
#pragma once

namespace minispot {

class JavaThread;

bool is_collection_stressed();
// Each allocation is a chance.
void collect_if_stress_is_due(JavaThread& thread);
// Once the VM has booted: the threads that reach the polls of code that does not allocate.
void start_collection_stress();

}  // namespace minispot
