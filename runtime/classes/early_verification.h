// Verifies classes on a thread of its own, between their definition and their linking.
//
// That thread may load no class. So where the verifier asks whether one class is assignable to another, it assumes
// so, and notes the pair:
//
//     Shape s = new Circle(); return s;        sound, if Circle is assignable to Shape
//
// Linking then only checks the pairs, which loads the same classes in the same order as verifying would. An early
// verdict never rejects a class: where it has none, or a pair fails, linking runs the verifier, and that names the
// fault.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace minispot {

struct Class;

struct AssumedSubtype {
  void transfer(auto& archive) { archive(name, ancestor); }
  bool operator==(const AssumedSubtype&) const = default;

  std::string name;
  std::string ancestor;
};

// `klass` is never unloaded.
void verify_early(Class& klass);
// The pairs on which the class's code is sound, in the order of the code. Nothing if that has not been shown.
std::optional<std::vector<AssumedSubtype>> take_early_verdict(const Class& klass);
// The same, worked out now, on any thread.
std::optional<std::vector<AssumedSubtype>> verify_without_loading(Class& klass);

}  // namespace minispot
