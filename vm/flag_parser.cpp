#include "vm/flag_parser.h"

#include <algorithm>
#include <cmath>
#include <variant>

#include "base/text.h"
#include "vm/hotspot_flags.h"
#include "vm/option_parser.h"
#include "vm/suggestion.h"

namespace minispot {
namespace {

struct FlagRow {
  std::string_view name;
  std::string_view type;
  std::string_view meaning;
  std::variant<bool Flags::*, int64_t Flags::*, double Flags::*, ByteSize Flags::*, std::string Flags::*,
               StringList Flags::*>
      member;
};

constexpr FlagRow kFlagRows[] = {
#define MINISPOT_FLAG_ROW(type, name, initial, meaning) {#name, #type, meaning, &Flags::name},
    MINISPOT_FLAGS(MINISPOT_FLAG_ROW)
#undef MINISPOT_FLAG_ROW
};

std::string_view name_in(std::string_view setting) {
  if (setting.starts_with('+') || setting.starts_with('-')) setting.remove_prefix(1);
  return setting.substr(0, setting.find('='));
}

// Each of these returns whether `text` is a value of the flag's type.

bool assign(bool& /*flag*/, const std::string& /*text*/) { return false; }

template <std::integral Number>
bool assign(Number& flag, const std::string& text) {
  const std::optional<uint64_t> number = parse_size(text);
  if (number) flag = static_cast<Number>(*number);
  return number.has_value();
}

bool assign(double& flag, const std::string& text) {
  char* end = nullptr;
  flag = std::strtod(text.c_str(), &end);
  return !text.empty() && *end == '\0' && std::isfinite(flag) && flag >= 0;
}

bool assign(std::string& flag, const std::string& text) {
  flag = text;
  return true;
}

bool assign(StringList& flag, const std::string& text) {
  flag.push_back(text);
  return true;
}

template <typename Value>
std::string show(const Value& value) {
  return fmt::format("{}", value);
}

std::string show(const StringList& list) { return join(list, " "); }

std::string value_of(const FlagRow& row, const Flags& values) {
  return std::visit([&](auto member) { return show(values.*member); }, row.member);
}

}  // namespace

bool set_flag(Flags& target, std::string_view setting) {
  const std::string_view name = name_in(setting);
  const auto* row = std::ranges::find(kFlagRows, name, &FlagRow::name);
  if (row == std::end(kFlagRows)) return accept_hotspot_flag(name, setting);

  if (const auto* boolean = std::get_if<bool Flags::*>(&row->member)) {
    if (setting.substr(1) != name) option_error("Write -XX:+{0} or -XX:-{0}, not -XX:{1}", name, setting);
    target.** boolean = setting.front() == '+';
    return true;
  }
  if (setting == name) option_error("Write -XX:{}=VALUE, not -XX:{}", name, setting);
  if (!setting.starts_with(name)) {
    option_error("Unexpected +/- setting in VM option '{}'; write -XX:{}=VALUE", setting.substr(1), name);
  }
  const std::string text(setting.substr(name.size() + 1));
  if (!std::visit([&](auto member) { return assign(target.*member, text); }, row->member)) {
    option_error(
        "Improperly specified VM option '{}': the value must be a number, and a negative one is outside the allowed "
        "range",
        setting);
  }
  return true;
}

std::string unknown_flag_message(std::string_view setting) {
  std::vector<std::string_view> names = hotspot_flag_names();
  for (const FlagRow& row : kFlagRows) names.push_back(row.name);
  return fmt::format("Unrecognized VM option '{}'{}", name_in(setting), suggestion(name_in(setting), names));
}

std::string describe_flag_values(const Flags& values) {
  const Flags defaults;
  std::vector<FlagRow> rows(std::begin(kFlagRows), std::end(kFlagRows));
  std::ranges::sort(rows, {}, &FlagRow::name);
  std::string text = "[Global flags]\n";
  for (const FlagRow& row : rows) {
    const std::string value = value_of(row, values);
    const char* origin = value == value_of(row, defaults) ? "default" : "command line";
    text += fmt::format("{:>11} {:40} = {:30} {{product}} {{{}}}\n", row.type, row.name, value, origin);
  }
  return text;
}

std::string describe_flags() {
  const Flags defaults;
  std::string text = "| flag | default | meaning |\n|---|---|---|\n";
  for (const FlagRow& row : kFlagRows) {
    text += fmt::format("| `{}` | {} | {} |\n", row.name, value_of(row, defaults), row.meaning);
  }
  return text + describe_hotspot_flags();
}

}  // namespace minispot
