#include "runtime/classes/verification.h"

#include <algorithm>

#include "base/check.h"
#include "base/flags.h"
#include "classfile/verifier/verifier.h"
#include "runtime/classes/access.h"
#include "runtime/classes/class.h"
#include "runtime/classes/early_verification.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/loading.h"
#include "runtime/classes/member_lookup.h"
#include "runtime/earlier_runs.h"
#include "runtime/exceptions.h"

namespace minispot {
namespace {

class LoadingOracle final : public ClassOracle {
 public:
  LoadingOracle(JavaThread& thread, Class& verified) : thread_(thread), verified_(verified) {}

  bool is_interface(std::string_view name) override { return load(name).is_interface(); }

  bool is_subclass(std::string_view name, std::string_view ancestor) override {
    return load(name).is_subtype_of(load(ancestor));
  }

  std::string_view common_superclass(std::string_view a, std::string_view b) override {
    Class* common = &load(a);
    const Class& other = load(b);
    while (common->is_interface() || !other.is_subtype_of(*common)) common = common->super;
    return common == &verified_ ? verified_.file->name() : common->name;
  }

  bool is_protected_elsewhere(std::string_view named, std::string_view name, std::string_view descriptor) override {
    return inherits_as_protected(verified_, named, name, descriptor);
  }

 private:
  // A hidden class knows itself by a name that no loader has.
  Class& load(std::string_view name) {
    return name == verified_.file->name() ? verified_ : *load_class_for(thread_, verified_, name);
  }

  JavaThread& thread_;
  Class& verified_;
};

KnownClass class_of(ClassFileError::Kind kind) {
  switch (kind) {
    case ClassFileError::Kind::ClassFormatError: return KnownClass::ClassFormatError;
    case ClassFileError::Kind::UnsupportedClassVersionError: return KnownClass::UnsupportedClassVersionError;
    case ClassFileError::Kind::NoClassDefFoundError: return KnownClass::NoClassDefFoundError;
    case ClassFileError::Kind::VerifyError: return KnownClass::VerifyError;
  }
  UNREACHABLE();
}

bool needs_verifying(const Class& klass) {
  const bool is_required = klass.loader->is_boot() ? flags.BytecodeVerificationLocal : flags.BytecodeVerificationRemote;
  return is_required && !klass.is_magic_accessor;
}

bool has_early_proof(const Class& klass, ClassOracle& oracle) {
  const auto holds = [&](const AssumedSubtype& pair) {
    return oracle.is_interface(pair.ancestor) || oracle.is_subclass(pair.name, pair.ancestor);
  };
  const std::optional<std::vector<AssumedSubtype>> assumed =
      klass.placement == Placement::AsInEarlierRun ? earlier_runs->verdict_on(klass) : take_early_verdict(klass);
  return assumed && std::ranges::all_of(*assumed, holds);
}

}  // namespace

bool inherits_as_protected(Class& klass, std::string_view named, std::string_view name, std::string_view descriptor) {
  Class* super = klass.super;
  while (super != nullptr && super->name != named) super = super->super;
  if (super == nullptr) return false;
  const auto is_off_limits = [&](const auto* member) {
    return member != nullptr && member->access.is_protected() && !in_same_package(klass, *member->holder);
  };
  return descriptor.starts_with('(') ? is_off_limits(lookup_method(*super, name, descriptor))
                                     : is_off_limits(lookup_field(*super, name, descriptor));
}

void begin_verifying(Class& klass) {
  if (klass.placement == Placement::AsInEarlierRun) return;
  if (klass.loader->is_builtin && !klass.is_hidden && needs_verifying(klass)) verify_early(klass);
}

void verify_if_required(JavaThread& thread, Class& klass) {
  if (!needs_verifying(klass)) return;
  LoadingOracle oracle(thread, klass);
  if (!has_early_proof(klass, oracle)) verify_edition(thread, klass, *klass.file);
}

void verify_edition(JavaThread& thread, Class& klass, const ClassFile& file) {
  if (klass.is_magic_accessor) return;
  LoadingOracle oracle(thread, klass);
  if (const std::optional<ClassFileError> error = verify_class(file, oracle)) throw_class_file_error(thread, *error);
}

void throw_class_file_error(JavaThread& thread, const ClassFileError& error) {
  throw_new(thread, class_of(error.kind), error.message);
}

}  // namespace minispot
