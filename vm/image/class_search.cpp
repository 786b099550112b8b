#include "vm/image/class_search.h"

#include <strings.h>

#include <algorithm>
#include <filesystem>

#include "base/text.h"
#include "jdk/java_objects.h"
#include "runtime/calls.h"
#include "runtime/classes/strings.h"

namespace minispot::image {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kClassSuffix = ".class";
constexpr std::string_view kVersionsFolder = "META-INF/versions/";
constexpr std::string_view kManifestFile = "META-INF/MANIFEST.MF";

// The library takes the names under META-INF in any case.
bool needs_the_library(const std::string& file_name) {
  if (file_name == kManifestFile || strncasecmp(file_name.c_str(), "META-INF/", std::strlen("META-INF/")) != 0) {
    return false;
  }
  const std::string extension = fs::path(file_name).extension();
  return std::ranges::any_of(std::array{".SF", ".LIST", ".MF"},
                             [&](const char* special) { return strcasecmp(extension.c_str(), special) == 0; });
}

}  // namespace

ClassSearch::ClassSearch(JavaThread& thread, HandleScope& scope, ClassPathFacts& facts)
    : thread_(thread), scope_(scope), facts_(facts) {
  for (size_t entry = 0; entry < facts.entries().size(); entry++) {
    if (!add({entry, ""})) break;
  }
}

bool ClassSearch::add(const Place& place) {
  const std::string path = facts_.path_of(place);
  facts_.note(place);
  // Manifests may form a cycle. A repeated entry of the class path counts again: in a later run it may be another file.
  const bool is_repeated = !added_paths_.insert(path).second;
  if ((is_repeated && !place.relative.empty()) || !fs::exists(path)) return true;
  Source source{.place = place, .files = ClassPathEntry::open(path), .is_folder = fs::is_directory(path)};
  // Whether a manifest means a folder depends on how it spells the name.
  if (source.files == nullptr || (source.is_folder && !place.relative.empty())) return false;
  if (!source.is_folder && !read_manifest(source)) return false;
  return follow_class_path(sources_.emplace_back(std::move(source)));
}

bool ClassSearch::read_manifest(Source& jar) {
  for (const std::string& name : jar.files->list()) {
    if (needs_the_library(name)) return false;
    if (name.starts_with(kVersionsFolder))
      versioned_files_.insert(name.substr(name.find('/', kVersionsFolder.size()) + 1));
  }
  const std::optional<std::vector<uint8_t>> bytes = jar.files->read(std::string(kManifestFile));
  if (!bytes) return true;
  if (strcasestr(std::string(bytes->begin(), bytes->end()).c_str(), "Sealed: true") != nullptr) return false;
  Class& stream_class = jdk_class(thread_, "java/io/ByteArrayInputStream");
  Class& manifest_class = jdk_class(thread_, "java/util/jar/Manifest");
  Object* contents = new_byte_array(thread_, *bytes);
  Object* stream = construct(thread_, stream_class, "([B)V", {contents});
  jar.manifest = scope_.keep(construct(thread_, manifest_class, "(Ljava/io/InputStream;)V", {stream}));
  return true;
}

bool ClassSearch::follow_class_path(const Source& jar) {
  if (jar.manifest.get() == nullptr) return true;
  const Handle<Object> key = scope_.keep(new_string(thread_, "Class-Path"));
  const JavaValue attributes =
      call_virtual(thread_, "getMainAttributes", "()Ljava/util/jar/Attributes;", {jar.manifest});
  const std::string urls = text_or_empty(
      call_virtual(thread_, "getValue", "(Ljava/lang/String;)Ljava/lang/String;", {attributes, key}).as_object());
  // Only a plain path is the same as a URL and as a file's name.
  if (urls.find_first_of("%:#?\t") != std::string::npos) return false;
  return std::ranges::all_of(split(urls, ' '), [&](std::string_view url) {
    return url.empty() || add({jar.place.entry, fs::path(jar.place.relative).parent_path() / url});
  });
}

std::optional<ClassSearch::Found> ClassSearch::find(const std::string& class_name) {
  const std::string file_name = class_name + std::string(kClassSuffix);
  if (versioned_files_.contains(file_name)) return std::nullopt;
  for (const Source& source : sources_) {
    if (source.is_folder) facts_.note({source.place.entry, file_name});
    if (auto bytes = source.files->read(file_name)) return Found{std::move(*bytes), &source};
  }
  return std::nullopt;
}

std::vector<std::string> ClassSearch::all_class_names() const {
  std::vector<std::string> names;
  for (const Source& source : sources_) {
    for (const std::string& name : source.files->list()) {
      if (name.ends_with(kClassSuffix)) names.push_back(name.substr(0, name.size() - kClassSuffix.size()));
    }
  }
  return names;
}

}  // namespace minispot::image
