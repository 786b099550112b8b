#include "jtreg-lite/java/source.h"

#include <algorithm>
#include <utility>

namespace minispot::jtreg {
namespace {

constexpr unsigned char kFirstNonAscii = 0x80;

bool is_identifier_part(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter == '$' || letter >= kFirstNonAscii;
}

size_t identifier_length(std::string_view text) {
  return std::ranges::find_if_not(text, is_identifier_part) - text.begin();
}

// Follows braces and class declarations, to know in which class each comment stands.
class Scanner {
 public:
  Scanner(std::string_view text, JavaSource& source) : rest_(text), source_(source) {}

  void scan() {
    constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
    if (rest_.starts_with(kByteOrderMark)) take(kByteOrderMark.size());
    while (!rest_.empty()) {
      if (rest_.starts_with("//") || rest_.starts_with("/*")) {
        scan_comment();
      } else if (rest_.front() == '"' || rest_.front() == '\'') {
        skip_literal();
      } else {
        scan_token();
      }
    }
  }

 private:
  std::string_view take(size_t length) {
    const std::string_view taken = take_prefix(rest_, length);
    line_ += static_cast<int>(std::ranges::count(taken, '\n'));
    return taken;
  }

  void scan_comment() {
    const int line = line_;
    const bool is_block = take(2) == "/*";
    const std::string_view end = is_block ? "*/" : "\n";
    source_.comments.push_back({.text = std::string(take(rest_.find(end))), .line = line, .is_block = is_block});
    take(end.size());
  }

  // An identifier, or any other single character.
  void scan_token() {
    const std::string_view token = trim(take(std::max<size_t>(identifier_length(rest_), 1)));
    if (token.empty()) return;
    see(token);
    before_previous_ = std::exchange(previous_, token);
  }

  void skip_literal() {
    const std::string_view quote = take(rest_.starts_with(R"(""")") ? 3 : 1);
    while (!rest_.empty() && !rest_.starts_with(quote)) take(rest_.front() == '\\' ? 2 : 1);
    take(quote.size());
  }

  void see(std::string_view token) {
    if (is_in_package_ && token != ";") source_.package += token;
    is_in_package_ = token == "package" || (is_in_package_ && token != ";");
    if (declares_class(token)) declared_class_ = token;
    if (token == "(" && before_previous_ != "@")
      attach_comments(is_in_class() && declared_class_.empty() ? method_name() : "");
    if (token == "{" || token == "}" || token == ";") attach_comments("");
    if (token == "{") open_brace();
    if (token == "}" && !scopes_.empty()) scopes_.pop_back();
  }

  bool declares_class(std::string_view token) const {
    const bool is_keyword =
        previous_ == "class" || previous_ == "interface" || previous_ == "enum" || previous_ == "record";
    return is_keyword && before_previous_ != "." && identifier_length(token) > 0 && token != "instanceof";
  }

  void open_brace() {
    if (scopes_.empty() && !declared_class_.empty()) source_.top_level_classes.emplace_back(declared_class_);
    scopes_.push_back(std::exchange(declared_class_, {}));
  }

  // Local and anonymous classes get their names from javac, so they do not count.
  bool is_in_class() const { return !scopes_.empty() && std::ranges::count(scopes_, "") == 0; }

  std::string method_name() const {
    const std::string_view name = previous_ == scopes_.back() ? "<init>" : previous_;
    return (source_.package.empty() ? "" : source_.package + ".") + join(scopes_, "$") + "::" + std::string(name);
  }

  void attach_comments(const std::string& method) {
    for (; attached_ < source_.comments.size(); attached_++) source_.comments[attached_].method = method;
  }

  std::string_view rest_;
  JavaSource& source_;
  int line_ = 1;
  std::string_view previous_;
  std::string_view before_previous_;
  bool is_in_package_ = false;
  std::string_view declared_class_;       // Until its brace opens.
  std::vector<std::string_view> scopes_;  // For each open brace, its class or nothing.
  size_t attached_ = 0;
};

}  // namespace

JavaSource::JavaSource(std::string_view text) { Scanner(text, *this).scan(); }

std::string JavaSource::main_class(const std::string& file_stem) const {
  const bool has_namesake = top_level_classes.empty() || contains(top_level_classes, file_stem);
  return (package.empty() ? "" : package + ".") + (has_namesake ? file_stem : top_level_classes.front());
}

std::set<std::string> identifiers_in(std::string_view text) {
  std::set<std::string> identifiers;
  while (!text.empty()) {
    const size_t length = identifier_length(text);
    if (length > 0) identifiers.emplace(text.substr(0, length));
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return identifiers;
}

}  // namespace minispot::jtreg
