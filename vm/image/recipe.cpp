#include "vm/image/recipe.h"

#include <algorithm>
#include <charconv>
#include <cstdio>

#include "base/text.h"
#include "classfile/bytecodes.h"
#include "runtime/classes/builtin_loaders.h"
#include "runtime/classes/class.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/resolution.h"
#include "runtime/code/profile.h"
#include "vm/boot.h"
#include "vm/image/class_path_facts.h"
#include "vm/option_parser.h"
#include "vm/tiering.h"

namespace minispot::image {
namespace {

// "class NAME STATE", and "method NAME DESCRIPTOR TURN HEAT" before its bcis.
constexpr size_t kWordsOfClass = 3;
constexpr size_t kWordsOfMethod = 5;

using Words = std::span<const std::string_view>;

void write_linked_sites(std::string& out, const MethodBody& body) {
  std::string bcis;
  for (BytecodeCursor at(body.code.bytecode()); !at.done(); at.advance()) {
    if (at.op() == Bytecode::invokedynamic && peek_call(body, at.bci()) != nullptr)
      bcis += fmt::format(" {}", at.bci());
  }
  if (!bcis.empty()) out += "linked" + bcis + '\n';
}

void write_method(std::string& out, const Method& method) {
  const MethodBody& body = method.body();
  const int64_t heat = total_heat(body);
  if (heat == 0) return;
  // Counters are made at the first call, at rising addresses.
  out += fmt::format("method {} {} {} {}", method.name, method.descriptor, low_address(body.counters), heat);
  for (int bci = 0; body.profile != nullptr && bci < body.code.length; bci++) {
    if (body.profile->exceptions_seen[bci]) out += fmt::format(" {}", bci);
  }
  out += '\n';
  write_linked_sites(out, body);
}

// The next run would find the same class by its name.
bool can_be_found_again(const Class& klass, const ClassPathWrites& writes) {
  if (klass.file == nullptr || klass.is_hidden || was_defined_by_program(klass)) return false;
  return klass.loader->is_boot() || !writes.may_include(klass.name);
}

void write_classes(std::string& out, const Loader& loader, const ClassPathWrites& writes) {
  std::vector<const Class*> classes;
  for (const Class* klass = loader.last_defined; klass != nullptr; klass = klass->previous_in_loader) {
    if (can_be_found_again(*klass, writes)) classes.push_back(klass);
  }
  std::ranges::reverse(classes);
  for (const Class* klass : classes) {
    out += fmt::format("class {} {}\n", klass->name, klass->is_initialized() ? "initialized" : "loaded");
    for (Method& method : klass->methods) write_method(out, method);
  }
}

int64_t number_in(std::string_view word) {
  int64_t number = 0;
  std::from_chars(word.begin(), word.end(), number);
  return number;
}

void append_bcis(Words words, std::vector<int>& bcis) {
  for (std::string_view word : words) bcis.push_back(static_cast<int>(number_in(word)));
}

void read_line(Words words, Recipe& recipe) {
  if (words.size() == kWordsOfClass && words[0] == "class") {
    recipe.push_back({std::string(words[1]), words[2] == "initialized", {}});
  } else if (words.size() >= kWordsOfMethod && words[0] == "method" && !recipe.empty()) {
    RecipeMethod method{std::string(words[1]), std::string(words[2]), number_in(words[3]), number_in(words[4]), {}};
    append_bcis(words.subspan(kWordsOfMethod), method.throwing_bcis);
    recipe.back().methods.push_back(std::move(method));
  } else if (words[0] == "linked" && !recipe.empty() && !recipe.back().methods.empty()) {
    append_bcis(words.subspan(1), recipe.back().methods.back().linked_bcis);
  }
}

}  // namespace

bool record_recipe(const std::string& path, RecipeScope scope) {
  const ClassPathWrites writes(vm_options());
  std::string text;
  for_each_loader([&](const Loader& loader) {
    if (scope == RecipeScope::Boot ? loader.is_boot() : loader.is_builtin) write_classes(text, loader, writes);
  });
  std::FILE* file = std::fopen(path.c_str(), scope == RecipeScope::Boot ? "we" : "ae");
  if (file == nullptr) return false;
  const bool is_written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  return std::fclose(file) == 0 && is_written;
}

Recipe read_recipe(const std::string& path) {
  const std::string text = read_option_file(path);
  Recipe recipe;
  for (std::string_view line : split(text, '\n')) read_line(split(line, ' '), recipe);
  return recipe;
}

}  // namespace minispot::image
