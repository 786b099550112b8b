// A system property, as the VM hands it to the library.
#pragma once

#include <string>

namespace minispot {

struct Property {
  std::string name;
  std::string value;
};

}  // namespace minispot
