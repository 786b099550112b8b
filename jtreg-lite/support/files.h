// Whole files, and paths.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/scratch_folder.h"

namespace minispot::jtreg {

namespace fs = std::filesystem;
using Path = fs::path;

std::string read_file(const Path& path);
// Makes the file's folder too.
void write_file(const Path& path, std::string_view content);

// The files in a folder and below it, in order of name. For a file, that file; for neither, nothing.
std::vector<Path> files_in(const Path& path);
// Adds what is in `source`, if that exists, to the folder `target`.
void copy_into(const Path& source, const Path& target);

// Without "..", "." or a slash at the end.
Path normal_path(const Path& path);
// Whether `path` is `folder` or lies below it. Both are normal.
bool is_within(const Path& path, const Path& folder);
// "a:b:c"
std::string path_list(const std::vector<Path>& paths);
std::string join_paths(std::initializer_list<std::vector<Path>> lists);

}  // namespace minispot::jtreg
