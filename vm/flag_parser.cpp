#include "vm/flag_parser.h"

#include <algorithm>
#include <map>
#include <variant>

#include "base/suggestion.h"
#include "base/text.h"
#include "jdk/management/writable_flags.h"
#include "vm/flag_values.h"
#include "vm/hotspot_flags.h"
#include "vm/option_parser.h"

namespace minispot {
namespace {

struct FlagRow {
  std::string_view name;
  std::string_view meaning;
  std::variant<bool Flags::*, int64_t Flags::*, double Flags::*, ByteSize Flags::*, std::string Flags::*,
               StringList Flags::*>
      member;
};

constexpr FlagRow kFlagRows[] = {
#define MINISPOT_FLAG_ROW(type, name, initial, meaning) {#name, meaning, &Flags::name},
    MINISPOT_FLAGS(MINISPOT_FLAG_ROW)
#undef MINISPOT_FLAG_ROW
};

std::string_view name_in(std::string_view setting) {
  if (setting.starts_with('+') || setting.starts_with('-')) setting.remove_prefix(1);
  return setting.substr(0, setting.find('='));
}

// Older names that `java` still takes.
std::string_view present_name(std::string_view name) {
  if (name == "CreateMinidumpOnCrash") return "CreateCoredumpOnCrash";
  return name == "DefaultMaxRAMFraction" ? "MaxRAMFraction" : name;
}

// Where HotSpot's default is such a value, ours is 0.
bool leaves_choice_to_vm(std::string_view name, std::string_view text) {
  return (name == "ActiveProcessorCount" && text == "-1") ||
         (name == "MaxMetaspaceSize" && text == std::to_string(UINT64_MAX));
}

template <std::integral Number>
void assign(Number& flag, std::string_view name, std::string_view text) {
  const int64_t value = leaves_choice_to_vm(name, text) ? 0 : parse_flag_integer(name, text);
  check_range(name, value);
  flag = static_cast<Number>(value);
}

void assign(double& flag, std::string_view name, std::string_view text) { flag = parse_flag_real(name, text); }
void assign(std::string& flag, std::string_view /*name*/, std::string_view text) { flag = text; }
void assign(StringList& flag, std::string_view /*name*/, std::string_view text) { flag.emplace_back(text); }

// As HotSpot spells them, since scripts search its table.
constexpr std::string_view type_name(const bool& /*value*/) { return "bool"; }
constexpr std::string_view type_name(const int64_t& /*value*/) { return "intx"; }
constexpr std::string_view type_name(const ByteSize& /*value*/) { return "size_t"; }
constexpr std::string_view type_name(const double& /*value*/) { return "double"; }
constexpr std::string_view type_name(const std::string& /*value*/) { return "ccstr"; }
constexpr std::string_view type_name(const StringList& /*value*/) { return "ccstrlist"; }

template <typename Value>
std::string show(const Value& value) {
  return fmt::format("{}", value);
}

std::string show(const StringList& list) { return join(list, " "); }

template <typename Value>
std::string table_line(std::string_view name, const Value& value, bool is_default) {
  const char* origin = is_default ? "default" : "command line";
  return fmt::format("{:>9} {:40} = {:30} {:>20} {{{}}}\n", type_name(value), name, show(value),
                     is_writable_flag(name) ? "{manageable}" : "{product}",
                     is_written_flag(name) ? "management" : origin);
}

std::string as_option(std::string_view name, bool value) { return fmt::format("-XX:{}{}", value ? '+' : '-', name); }
std::string as_option(std::string_view name, const auto& value) { return fmt::format("-XX:{}={}", name, show(value)); }

std::string value_of(const FlagRow& row, const Flags& values) {
  return std::visit([&](auto member) { return show(values.*member); }, row.member);
}

}  // namespace

bool set_flag(Flags& target, std::string_view setting) {
  const std::string_view name = name_in(setting);
  const auto* row = std::ranges::find(kFlagRows, present_name(name), &FlagRow::name);
  if (row == std::end(kFlagRows)) return accept_hotspot_flag(name, setting);

  if (const auto* boolean = std::get_if<bool Flags::*>(&row->member)) {
    if (setting.substr(1) != name) {
      const std::string_view unsigned_setting = setting.substr(setting.find(name));
      option_error("Improperly specified VM option '{1}'; write -XX:+{0} or -XX:-{0}", name, unsigned_setting);
    }
    target.** boolean = setting.front() == '+';
    return true;
  }
  if (setting == name) option_error("Write -XX:{}=VALUE, not -XX:{}", name, setting);
  if (!setting.starts_with(name)) {
    option_error("Unexpected +/- setting in VM option '{}'; write -XX:{}=VALUE", setting.substr(1), name);
  }
  std::visit([&](auto member) { assign(target.*member, name, setting.substr(name.size() + 1)); }, row->member);
  return true;
}

std::string unknown_flag_message(std::string_view setting) {
  std::vector<std::string_view> names = hotspot_flag_names();
  for (const FlagRow& row : kFlagRows) names.push_back(row.name);
  const bool has_sign = setting.starts_with('+') || setting.starts_with('-');
  const std::string message = fmt::format("Unrecognized VM option '{}'", setting.substr(has_sign ? 1 : 0));
  const std::string_view meant = nearest_name(name_in(setting), names);
  if (meant.empty()) return message;
  const auto* row = std::ranges::find(kFlagRows, meant, &FlagRow::name);
  const bool takes_sign = row != std::end(kFlagRows) ? std::holds_alternative<bool Flags::*>(row->member) : has_sign;
  return fmt::format("{}. Did you mean '{}{}{}'?", message, takes_sign ? "(+/-)" : "", meant,
                     takes_sign ? "" : "=<value>");
}

std::string describe_flag_values(const Flags& values) {
  const Flags defaults;
  std::map<std::string_view, std::string> lines;
  for (const FlagRow& row : kFlagRows) {
    const auto line = [&](auto member) {
      return table_line(row.name, values.*member, values.*member == defaults.*member);
    };
    lines[row.name] = std::visit(line, row.member);
  }
#define MINISPOT_FIXED_LINE(type, name, value) lines[#name] = table_line<type>(#name, value, true);
  MINISPOT_FIXED_FLAGS(MINISPOT_FIXED_LINE)
#undef MINISPOT_FIXED_LINE
  std::string text = "[Global flags]\n";
  for (const auto& [name, line] : lines) text += line;
  return text;
}

std::string describe_changed_flags(const Flags& values) {
  const Flags defaults;
  std::vector<std::string> options;
  for (const FlagRow& row : kFlagRows) {
    if (value_of(row, values) != value_of(row, defaults)) options.push_back(flag_as_option(values, row.name));
  }
  return join(options, " ") + "\n";
}

std::string flag_as_option(const Flags& values, std::string_view name) {
  if (const auto* row = std::ranges::find(kFlagRows, name, &FlagRow::name); row != std::end(kFlagRows)) {
    return std::visit([&](auto member) { return as_option(name, values.*member); }, row->member);
  }
#define MINISPOT_FIXED_OPTION(type, fixed, value) \
  if (name == #fixed) return as_option(name, type{value});
  MINISPOT_FIXED_FLAGS(MINISPOT_FIXED_OPTION)
#undef MINISPOT_FIXED_OPTION
  const auto unused = unused_flags.find(std::string(name));
  if (unused == unused_flags.end()) return "";
  const std::string& value = unused->second;
  return value == "true" || value == "false" ? as_option(name, value == "true") : as_option(name, value);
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
