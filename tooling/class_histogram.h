// How many objects each class has, and how many bytes they take.
#pragma once

#include <string>

namespace minispot {

// As `jmap -histo` prints it. With `live_only` it collects first. Stops the world.
std::string describe_objects_by_class(bool live_only);

}  // namespace minispot
