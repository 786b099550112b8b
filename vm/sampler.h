// For -XX:+UseSampling: finds hot methods by looking at the top of each running thread's stack, many times a second.
#pragma once

namespace minispot {

struct MethodBody;

// Is called with the world stopped, with the method of a thread's newest frame, and that frame's level.
using SampleListener = void (*)(MethodBody& body, int level);

// On a thread of its own, which never ends.
void start_sampling(SampleListener listener);

}  // namespace minispot
