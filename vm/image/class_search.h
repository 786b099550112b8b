// Searches the class path as the library's application loader does, and notes the facts that each answer rests on.
//
// It follows the Class-Path of manifests. It ends at the first jar for which the library does more than read it (one
// that is signed, sealed or indexed): classes from there on are left for the run to load.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <set>

#include "classfile/class_path.h"
#include "heap/handles.h"
#include "vm/image/class_path_facts.h"

namespace minispot {
class JavaThread;
}

namespace minispot::image {

class ClassSearch {
 public:
  struct Source {
    Place place;
    std::unique_ptr<ClassPathEntry> files;
    bool is_folder = false;
    Handle<Object> manifest = {};  // A java.util.jar.Manifest, or null.
  };
  struct Found {
    std::vector<uint8_t> bytes;
    const Source* source;
  };

  // `scope` outlives the search.
  ClassSearch(JavaThread& thread, HandleScope& scope, ClassPathFacts& facts);

  std::optional<Found> find(const std::string& class_name);
  std::vector<std::string> all_class_names() const;

 private:
  // These return false where the search has to end.
  bool add(const Place& place);
  bool read_manifest(Source& jar);
  bool follow_class_path(const Source& jar);

  JavaThread& thread_;
  HandleScope& scope_;
  ClassPathFacts& facts_;
  std::deque<Source> sources_;
  std::set<std::string> added_paths_;
  std::set<std::string> versioned_files_;  // Those that a multi-release jar has more than once.
};

}  // namespace minispot::image
