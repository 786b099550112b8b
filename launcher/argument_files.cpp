#include "launcher/argument_files.h"

#include <algorithm>

namespace minispot {
namespace {

constexpr std::string_view kLineEnds = "\n\r";
constexpr std::string_view kWhiteSpace = " \t\f\n\r";

bool is_one_of(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

char unescape(char letter) {
  switch (letter) {
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case 'f': return '\f';
    default: return letter;
  }
}

class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  std::vector<std::string> arguments() {
    std::vector<std::string> found;
    for (skip_white_space(); !rest_.empty(); skip_white_space()) {
      std::string argument = scan_argument();
      // A comment also swallows the word that it touches.
      if (rest_.starts_with('#')) {
        skip_to(rest_.find_first_of(kLineEnds));
      } else {
        found.push_back(std::move(argument));
      }
    }
    return found;
  }

 private:
  void skip_to(size_t position) { rest_.remove_prefix(std::min(position, rest_.size())); }
  void skip_white_space() { skip_to(rest_.find_first_not_of(kWhiteSpace)); }
  bool is_at_end_or(std::string_view letters) const { return rest_.empty() || is_one_of(rest_.front(), letters); }

  char take() {
    const char letter = rest_.front();
    rest_.remove_prefix(1);
    return letter;
  }

  std::string scan_argument() {
    std::string argument;
    while (!is_at_end_or(kWhiteSpace) && rest_.front() != '#') {
      const char letter = take();
      if (is_one_of(letter, "'\"")) {
        scan_quoted(letter, argument);
      } else {
        argument += letter;
      }
    }
    return argument;
  }

  void scan_quoted(char quote, std::string& argument) {
    while (!is_at_end_or(kLineEnds)) {
      const char letter = take();
      if (letter == quote) return;
      if (letter != '\\') {
        argument += letter;
      } else if (is_at_end_or(kLineEnds)) {
        skip_white_space();
      } else {
        argument += unescape(take());
      }
    }
  }

  std::string_view rest_;
};

}  // namespace

std::vector<std::string> split_argument_file(std::string_view text) { return Scanner(text).arguments(); }

}  // namespace minispot
