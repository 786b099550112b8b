#include "vm/image/late_readers.h"

#include <algorithm>

#include "jdk/java_objects.h"
#include "runtime/classes/loader.h"

namespace minispot::image {
namespace {

// Sends each instruction that would initialize the class back to the resolver.
void unlink_initializing_uses(Class& user, const Class& klass) {
  const PoolView& pool = user.pool();
  for (size_t index = 1; index < pool.count; index++) {
    const PoolTag tag = pool.tag(index);
    const bool is_member = tag == PoolTag::Fieldref || tag == PoolTag::Methodref;
    if (!is_member && tag != PoolTag::Class) continue;
    if (pool.class_name(is_member ? pool.member_class_index(index) : index) != klass.name) continue;
    PoolCell& cell = user.pool_cells[index];
    if (tag == PoolTag::Class) cell[PoolUse::New] = 0;
    if (tag == PoolTag::Fieldref) cell[PoolUse::GetStatic] = cell[PoolUse::PutStatic] = 0;
    if (tag == PoolTag::Methodref) cell[PoolUse::InvokeStatic] = 0;
  }
}

// For a class whose statics may be made twice. It is final, so they go by no other class's name.
void undo_initialization(Class& klass) {
  GUARANTEE(klass.access.is_final() && klass.is_initialized());
  klass.state = ClassState::Linked;
  for (const Field& field : klass.fields) {
    if (field.is_static()) store_value(klass.mirror(), field.offset, field.type, {});
  }
  for_each_class([&](Class& user) {
    if (user.file != nullptr) unlink_initializing_uses(user, klass);
  });
}

struct LateReader {
  std::string_view name;
  void (*reset)(Class& reader);
};

constexpr LateReader kLateReaders[] = {
    // This also restarts its numbers, so that a program's first lambda is called Main$$Lambda$1.
    {"java/lang/invoke/InnerClassLambdaMetafactory", undo_initialization},
    {"jdk/internal/reflect/ReflectionFactory", [](Class& factory) { write_static(factory, "initted", false); }},
    // A lambda in the boot loader needs the second's AllPermission, and so makes an instance of the first.
    {"java/net/SocketPermission", undo_initialization},
    {"sun/security/util/SecurityConstants", undo_initialization},
};

}  // namespace

bool is_late_reader(std::string_view reader) {
  return std::ranges::count(kLateReaders, reader, &LateReader::name) != 0;
}

void reset_late_readers(JavaThread& thread) {
  for (const auto& [name, reset] : kLateReaders) reset(jdk_class(thread, name));
}

}  // namespace minispot::image
