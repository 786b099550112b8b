// Reads the tags of a jtreg header. docs/testing.md lists them.
#pragma once

#include "jtreg-lite/suite/test.h"

namespace minispot::jtreg {

// Nothing unless `comment` is a block that starts with @test. A header that is wrong, or asks for what this runner
// lacks, gives a test with an `error` or a `skip_reason`.
std::optional<Test> read_header(const Path& file, const JavaSource& source, const Comment& comment,
                                const TreeSettings& tree);

// What a header with no tags would mean.
Test test_without_header(const Path& file, const JavaSource& source, const TreeSettings& tree);

}  // namespace minispot::jtreg
