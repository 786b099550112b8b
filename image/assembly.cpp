#include "image/assembly.h"

#include <algorithm>
#include <unordered_set>

#include "classfile/bytecodes.h"
#include "image/process_watch.h"
#include "image/restore_list.h"
#include "image/training.h"
#include "interp/interpreter.h"
#include "jdk/java_objects.h"
#include "runtime/calls.h"
#include "runtime/classes/dictionary.h"
#include "runtime/classes/dispatch.h"
#include "runtime/classes/initialization.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/resolution.h"
#include "runtime/code/compiled_method.h"
#include "runtime/code/profile.h"
#include "runtime/exceptions.h"
#include "runtime/hooks.h"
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
std::vector<ListedMethod> methods_of(const Recipe& recipe) {
  std::vector<ListedMethod> methods;
  for (const RecipeClass& listed_class : recipe) {
    const Class* klass = find_loaded_class(boot_loader(), listed_class.name);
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

void record_exceptions(Method& method, const RecipeMethod& listed) {
  for (const int bci : listed.throwing_bcis) {
    if (bci >= 0 && bci < method.body().code.length) record_exception(method.body(), bci);
  }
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

// An interface call that first meets a class writes to it, and a run would copy a page for each. So the tables get the
// targets that ran in training, and no others, which would only take the places of those that a program needs.
void fill_itables(std::span<const ListedMethod> methods) {
  std::unordered_set<const Method*> has_run;
  for (const ListedMethod& one : methods) has_run.insert(one.method);
  for_each_class([&](Class& klass) {
    if (klass.access.is_abstract() || !klass.is_linked() || klass.is_array()) return;
    for (const Class* supertype : klass.secondaries()) {
      for (Selector* selector = supertype->selectors; selector != nullptr; selector = selector->next) {
        const Method* target = nullptr;
        for (const Class* holder = &klass; holder != nullptr && target == nullptr; holder = holder->super)
          target = holder->find_method(selector->method->name, selector->method->descriptor);
        if (target == nullptr) target = selector->method;
        if (has_run.contains(target) || target->holder->is_hidden) lookup_interface_target(&klass, selector);
      }
    }
  });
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

void warm_up(JavaThread& thread) {
  const std::vector<Class*> nest = define_training_class(thread, "Warmup");
  call_static(thread, *nest.front(), "run", "()V");
  for (const Class* member : std::span(nest).subspan(1)) {
    for (Method& method : member->methods) link_instructions(thread, method.body());
  }
}

void assemble_links(JavaThread& thread, const Recipe& recipe) {
  for (const auto [method, listed] : methods_of(recipe)) {
    link_instructions(thread, method->body());
    record_exceptions(*method, *listed);
  }
}

void assemble_code(JavaThread& thread, const Recipe& recipe) {
  const std::vector<ListedMethod> methods = methods_of(recipe);
  renew_counters(methods);
  for (const ListedMethod& one : methods) set_uncompiled_entry(*one.method, interpreted_entry_for(thread, *one.method));

  // The restore assigns these, and their classes are in use before it could initialize them again. They are variables
  // only to the image's code: whatever a run compiles may fold them, so they get no mark that would last.
  const std::vector<Field*> variables = restored_constants(thread);
  for (Field* field : variables) field->access.bits &= ~AccessFlags::kFinal;
  for (const auto [method, listed] : methods) {
    if (listed->heat >= kHeatWorthCompiling && !method->is_class_initializer()) compile_for_image(thread, *method);
  }
  for (Field* field : variables) field->access = field->info->access;
  for_each_class([&](Class& klass) {
    for (Method& method : klass.methods) make_entry(thread, method);
  });
  fill_itables(methods);
}

}  // namespace minispot::image
