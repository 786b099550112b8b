#include "vm/image/assembly.h"

#include <algorithm>
#include <unordered_map>

#include "classfile/bytecodes.h"
#include "classfile/class_path.h"
#include "interp/interpreter.h"
#include "jdk/java_objects.h"
#include "runtime/calls.h"
#include "runtime/classes/initialization.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/modules.h"
#include "runtime/classes/resolution.h"
#include "runtime/code/compiled_method.h"
#include "runtime/code/profile.h"
#include "runtime/exceptions.h"
#include "runtime/hooks.h"
#include "vm/image/application_classes.h"
#include "vm/image/process_watch.h"
#include "vm/image/restore_list.h"
#include "vm/tiering.h"

namespace minispot::image {
namespace {

// A method that ran less is left to the interpreter, whose bytecode takes fewer pages.
constexpr int64_t kHeatWorthCompiling = 3;

struct ListedMethod {
  Method* method;
  const RecipeMethod* listed;
};

// In the order in which they first ran, so that what a short run needs lies on few pages. An updated JDK may lack some.
std::vector<ListedMethod> methods_of(JavaThread& thread, const Recipe& recipe) {
  std::vector<ListedMethod> methods;
  for (const RecipeClass& listed_class : recipe) {
    const Class* klass = find_assembled_class(thread, listed_class.name);
    if (klass == nullptr || !klass->is_linked()) continue;
    for (const RecipeMethod& listed : listed_class.methods) {
      Method* method = klass->find_method(listed.name, listed.descriptor);
      if (method == nullptr || !method->has_bytecode()) continue;
      if (!method->is_class_initializer() || !klass->is_initialized()) methods.push_back({method, &listed});
    }
  }
  std::ranges::sort(methods, {}, [](ListedMethod one) { return one.listed->turn; });
  return methods;
}

Class& define_from(JavaThread& thread, Loader& loader, const ClassPath& path, std::string_view name) {
  const std::optional<ClassPath::Found> found = path.find_class(name);
  if (!found) fatal("the class {}, which makes the boot image, is not installed", name);
  return *define_class(thread, loader, {.bytes = found->bytes, .name = name, .source = found->source});
}

void link_field(JavaThread& thread, MethodBody& body, int index, PoolUse use) {
  const Field* field = peek_field(body, index, use);
  if (field != nullptr && (!field->is_static() || field->holder->is_initialized()))
    resolve_field(thread, body, index, use);
}

void link_call(JavaThread& thread, MethodBody& body, const BytecodeCursor& at) {
  if (at.op() != Bytecode::invokedynamic) {
    const Class* named = peek_class(*body.edition, body.pool().member_class_index(at.pool_index()));
    if (named == nullptr || (at.op() == Bytecode::invokestatic && !named->is_initialized())) return;
  }
  link_interpreted_call(thread, body, at.bci());
}

void link_class_operand(JavaThread& thread, Edition& user, const BytecodeCursor& at) {
  const int index = at.pool_index();
  const Class* named = peek_class(user, index);
  if (named == nullptr) return;
  resolve_class(thread, user, index);
  if (at.op() == Bytecode::new_ && named->is_initialized()) resolve_class_for_new(thread, user, index);
  if (at.op() == Bytecode::anewarray) resolve_array_class(thread, user, index);
}

void link_constant(JavaThread& thread, Edition& user, int index) {
  const PoolTag tag = user.pool().tag(index);
  if (tag == PoolTag::String || (tag == PoolTag::Class && peek_class(user, index) != nullptr)) {
    resolve_constant(thread, user, index);
  }
}

void link_instruction(JavaThread& thread, MethodBody& body, const BytecodeCursor& at) {
  if (is_invoke(at.op())) return link_call(thread, body, at);
  switch (at.op()) {
    case Bytecode::getfield: return link_field(thread, body, at.pool_index(), PoolUse::GetField);
    case Bytecode::putfield: return link_field(thread, body, at.pool_index(), PoolUse::PutField);
    case Bytecode::getstatic: return link_field(thread, body, at.pool_index(), PoolUse::GetStatic);
    case Bytecode::putstatic: return link_field(thread, body, at.pool_index(), PoolUse::PutStatic);
    case Bytecode::new_:
    case Bytecode::anewarray:
    case Bytecode::checkcast:
    case Bytecode:: instanceof: return link_class_operand(thread, *body.edition, at);
    case Bytecode::ldc:
    case Bytecode::ldc_w: return link_constant(thread, *body.edition, at.pool_index());
    default: return;
  }
}

void link_instructions(JavaThread& thread, MethodBody& body) {
  for (BytecodeCursor at(body.code.bytecode()); !at.done(); at.advance()) link_instruction(thread, body, at);
}

bool is_of_class_path(const Class& klass) { return !klass.loader->is_boot() && !klass.module().is_named(); }

bool calls_intern(const PoolView& pool) {
  for (size_t index = 1; index < pool.count; index++) {
    if (pool.tag(index) != PoolTag::Methodref || pool.member_name(index) != "intern") continue;
    if (pool.class_name(pool.member_class_index(index)) == "java/lang/String") return true;
  }
  return false;
}

// Such a program can tell when a literal was resolved: `s.intern() == s` holds only if `s` came first.
bool interns_strings(JavaThread& thread, const Recipe& recipe) {
  return std::ranges::any_of(recipe, [&](const RecipeClass& listed) {
    const Class* klass = find_assembled_class(thread, listed.name);
    return klass != nullptr && is_of_class_path(*klass) && calls_intern(klass->pool());
  });
}

bool loads_literal_of_program(const Class& user, const BytecodeCursor& at) {
  const bool is_ldc = at.op() == Bytecode::ldc || at.op() == Bytecode::ldc_w;
  return is_ldc && user.pool().tag(at.pool_index()) == PoolTag::String && is_of_class_path(user);
}

void record_exceptions(Method& method, const RecipeMethod& listed) {
  for (const int bci : listed.throwing_bcis) {
    if (bci >= 0 && bci < method.body().code.length) record_exception(method.body(), bci);
  }
}

bool initializes_without_code(const Class& klass) {
  const auto needs_no_code = [](const Class* type) {
    return type->is_initialized() || type->find_method("<clinit>", "()V") == nullptr;
  };
  for (const Class* ancestor = &klass; ancestor != nullptr; ancestor = ancestor->super) {
    if (!needs_no_code(ancestor)) return false;
  }
  return klass.is_linked() && std::ranges::all_of(klass.secondaries(), [&](const Class* supertype) {
           return !supertype->declares_default_methods || needs_no_code(supertype);
         });
}

// A method's first call would generate its entry, and patch every direct call of it, all over the image.
void make_entry(JavaThread& thread, Method& method) {
  if (method.entry != hooks.lazy_entry) return;
  if (method.direct_callers == nullptr && !(method.is_native() && method.holder->is_initialized())) return;
  try {
    set_uncompiled_entry(method, interpreted_entry_for(thread, method));
  } catch (const JavaException&) {
    take_pending_exception(thread);  // Its library is not loaded.
  }
}

// Every call writes a counter. Packed together, they make a run copy few of the image's pages.
void renew_counters(std::span<const ListedMethod> methods) {
  for_each_class([](Class& klass) {
    for (Method& method : klass.methods) {
      if (method.body().counters != nullptr) *method.body().counters = {};
    }
  });
  MethodCounters* next = boot_loader().arena.make_array<MethodCounters>(methods.size()).data();
  for (const ListedMethod& one : methods) {
    one.method->body().counters = next++;
    schedule_first_review(*one.method);
  }
}

}  // namespace

void assemble_classes(JavaThread& thread, const Recipe& recipe) {
  std::vector<Class*> to_initialize;
  for (const RecipeClass& listed : recipe) {
    Class* klass = load_boot_class(thread, listed.name);
    if (klass == nullptr) continue;
    link_class(thread, *klass);
    if (listed.is_initialized && !klass->is_initialized()) to_initialize.push_back(klass);
  }
  run_harmless_steps(to_initialize.size(), [&](size_t index) { initialize_class(thread, *to_initialize[index]); });
}

void initialize_codeless_classes(JavaThread& thread, const Recipe& recipe) {
  for (const RecipeClass& listed : recipe) {
    Class* klass = find_assembled_class(thread, listed.name);
    if (klass != nullptr && initializes_without_code(*klass)) initialize_class(thread, *klass);
  }
}

void list_all_methods(JavaThread& thread, Recipe& recipe) {
  for (RecipeClass& listed_class : recipe) {
    const Class* klass = find_assembled_class(thread, listed_class.name);
    if (klass == nullptr) continue;
    for (const Method& method : klass->methods) {
      RecipeMethod listed{std::string(method.name), std::string(method.descriptor), INT64_MAX, kHeatWorthCompiling, {}};
      for (BytecodeCursor at(method.body().code.bytecode()); !at.done(); at.advance()) {
        if (at.op() == Bytecode::invokedynamic) listed.linked_bcis.push_back(at.bci());
      }
      listed_class.methods.push_back(std::move(listed));
    }
  }
}

// The library's caches hold their forms weakly, so the loader is kept for good. No program can name its classes.
void warm_up(JavaThread& thread, const std::string& folder) {
  Class& loader_class = jdk_class(thread, "java/security/SecureClassLoader");
  Loader& loader = loader_of(construct(thread, loader_class, "(Ljava/lang/ClassLoader;)V", {nullptr}));
  boot_loader().keep(loader.java_object());
  ClassPath path;
  path.append(folder);
  Class& warmup = define_from(thread, loader, path, "Warmup");
  std::vector<Class*> members;
  for (const uint16_t index : warmup.file->nest_members) {
    members.push_back(&define_from(thread, loader, path, warmup.pool().class_name(index)));
  }
  call_static(thread, warmup, "run", "()V");
  for (const Class* member : members) {
    for (Method& method : member->methods) link_instructions(thread, method.body());
  }
}

void assemble_links(JavaThread& thread, const Recipe& recipe) {
  for (const auto [method, listed] : methods_of(thread, recipe)) {
    link_instructions(thread, method->body());
    record_exceptions(*method, *listed);
  }
}

void assemble_application_links(JavaThread& thread, const Recipe& recipe) {
  const std::vector<ListedMethod> methods = methods_of(thread, recipe);
  const bool leaves_literals = interns_strings(thread, recipe);
  run_harmless_steps(methods.size(), [&](size_t index) {
    const auto [method, listed] = methods[index];
    for (BytecodeCursor at(method->body().code.bytecode()); !at.done(); at.advance()) {
      if (leaves_literals && loads_literal_of_program(*method->holder, at)) continue;
      if (at.op() != Bytecode::invokedynamic || std::ranges::count(listed->linked_bcis, at.bci()) != 0) {
        link_instruction(thread, method->body(), at);
      }
    }
  });
  for (const auto [method, listed] : methods) record_exceptions(*method, *listed);
}

void assemble_code(JavaThread& thread, const Recipe& recipe) {
  std::vector<ListedMethod> methods = methods_of(thread, recipe);
  // Several runs may have listed a method.
  std::unordered_map<const Method*, int64_t> heat;
  std::erase_if(methods, [&](ListedMethod one) {
    const bool is_repeated = heat.contains(one.method);
    heat[one.method] += one.listed->heat;
    return is_repeated;
  });
  renew_counters(methods);
  for (const ListedMethod& one : methods) set_uncompiled_entry(*one.method, interpreted_entry_for(thread, *one.method));

  const std::vector<Field*> variables = restored_constants(thread);
  for (Field* field : variables) field->access.bits &= ~AccessFlags::kFinal;
  for (const auto [method, listed] : methods) {
    if (heat[method] >= kHeatWorthCompiling && !method->is_class_initializer()) compile_for_image(thread, *method);
  }
  for (Field* field : variables) field->access = field->info->access;
  for_each_class([&](Class& klass) {
    for (Method& method : klass.methods) make_entry(thread, method);
  });
}

}  // namespace minispot::image
