#include "jtreg-lite/suite/result.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>

#include "jtreg-lite/support/files.h"

namespace minispot::jtreg {
namespace {

using enum Result::Status;

// XML has no way to write most control characters, or bytes that are not UTF-8, so those are left out.
std::string escape_xml(const std::string& text) {
  std::string escaped;
  for (const char32_t letter : boost::locale::conv::utf_to_utf<char32_t>(text)) {
    const bool is_illegal = (letter < ' ' && letter != '\n' && letter != '\t') || letter == 0xfffe || letter == 0xffff;
    const bool is_markup = letter == '<' || letter == '>' || letter == '&' || letter == '"';
    if (is_illegal) continue;
    escaped +=
        is_markup || letter > '~' ? fmt::format("&#{};", uint32_t{letter}) : std::string(1, static_cast<char>(letter));
  }
  return escaped;
}

std::string details_of(const Result& result) {
  const std::string text = escape_xml(result.message);
  const std::string headline = text.substr(0, text.find('\n'));
  if (result.status == Failed) return fmt::format("<failure message=\"{}\">{}</failure>", headline, text);
  if (result.status != Passed) return fmt::format("<skipped message=\"{}\"/>", headline);
  return text.empty() ? "" : fmt::format("<system-err>{}</system-err>", text);
}

}  // namespace

size_t count_results(std::span<const Result> results, Result::Status status) {
  return std::ranges::count(results, status, &Result::status);
}

std::string summary_of(std::span<const Result> results) {
  std::string summary =
      fmt::format("{} passed, {} failed", count_results(results, Passed), count_results(results, Failed));
  for (const auto& [status, words] : {std::pair{Skipped, "skipped"},
                                      {FailsOnReference, "set apart as failing on the reference"},
                                      {SlowOnReference, "set apart as too slow on the reference"}}) {
    if (const size_t count = count_results(results, status)) summary += fmt::format(", {} {}", count, words);
  }
  return summary + "\n";
}

std::string junit_xml(std::span<const Result> results) {
  std::string cases;
  double seconds = 0;
  for (const Result& result : results) {
    const Path file = result.test;
    cases += fmt::format("  <testcase classname=\"{}\" name=\"{} [{}]\" time=\"{:.3f}\">{}</testcase>\n",
                         escape_xml(file.has_parent_path() ? file.parent_path() : "."), escape_xml(file.filename()),
                         result.mode, result.seconds, details_of(result));
    seconds += result.seconds;
  }
  const size_t failed = count_results(results, Failed);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<testsuite name=\"jtreg-lite\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\" time=\"{:.3f}\">\n"
      "{}</testsuite>\n",
      results.size(), failed, results.size() - failed - count_results(results, Passed), seconds, cases);
}

}  // namespace minispot::jtreg
