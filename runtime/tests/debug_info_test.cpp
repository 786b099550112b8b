#include <doctest/doctest.h>

#include <vector>

#include "base/arena.h"
#include "runtime/classes/metadata_arena.h"
#include "runtime/classes/method.h"
#include "runtime/code/debug_info_writer.h"

namespace minispot {
namespace {

using Type = DebugValue::Type;

struct Fixture {
  DebugInfoTable pack() { return writer.copy_to(static_cast<std::byte*>(arena.allocate(writer.packed_size()))); }

  Arena arena;
  MetadataArena metadata;
  MethodBody* caller = metadata.make<MethodBody>();
  MethodBody* callee = metadata.make<MethodBody>();
  DebugInfoWriter writer;
};

TEST_CASE_FIXTURE(Fixture, "a site comes back as it was written") {
  const DebugValue locals[] = {DebugValue::constant(INT64_MIN, Type::Bits64), DebugValue::dead(),
                               DebugValue::at(Location::in_frame(-4000), Type::Pointer), DebugValue::dead()};
  const DebugValue stack[] = {DebugValue::at(Location::in_xmm(14), Type::Bits32), DebugValue::dead()};
  const DebugMonitor monitors[] = {{DebugValue::scalar(0), true}, {DebugValue::object_constant(3), false}};
  const DebugScope scopes[] = {{caller, 7, locals, {}, monitors}, {callee, 60000, {}, stack, {}}};
  const ScalarField fields[] = {{12, BasicType::Reference, DebugValue::scalar(0)}};
  const ScalarObject objects[] = {{ScalarObject::Kind::Array, nullptr, 5, fields}};
  writer.add_site({90, 120, Resume::AfterCall, TrapReason::None, {}, scopes, objects});
  writer.add_site({40, kNoLandingPad, Resume::Never, TrapReason::None, {}, {}, {}});
  const DebugInfoTable table = pack();

  CHECK(table.site_at(41) == nullptr);
  CHECK(table.site_at(40)->position == kNoPosition);
  const DebugSite site = table.unpack(*table.site_at(90), arena);
  CHECK(site.landing_offset == 120);
  REQUIRE(site.scopes.size() == 2);
  CHECK(site.scopes[0].body == caller);
  REQUIRE(site.scopes[0].locals.size() == 3);
  CHECK(site.scopes[0].locals[0].bits == static_cast<uint64_t>(INT64_MIN));
  CHECK(site.scopes[0].locals[2].location == Location::in_frame(-4000));
  CHECK(site.scopes[1].bci == 60000);
  CHECK(site.scopes[1].stack.size() == 2);
  REQUIRE(site.objects.size() == 1);
  CHECK(site.objects[0].length == 5);
  CHECK(site.objects[0].fields[0].value.kind == DebugValue::Kind::Scalar);

  std::vector<int> depths_of_real_locks;
  table.for_each_real_lock(*table.site_at(90), [&](int depth, auto&) { depths_of_real_locks.push_back(depth); });
  CHECK(depths_of_real_locks == std::vector{1});
}

TEST_CASE_FIXTURE(Fixture, "a root that two values share is visited once") {
  const LiveReference references[] = {{Location::in(Gpr::Rbx)}, {Location::in_frame(-16)}, {Location::in(Gpr::Rbx)}};
  writer.add_site({8, kNoLandingPad, Resume::Never, TrapReason::None, references, {}, {}});
  const DebugInfoTable table = pack();
  int visits = 0;
  table.for_each_reference(*table.site_at(8), [&](LiveReference) { visits++; });
  CHECK(visits == 2);
}

TEST_CASE_FIXTURE(Fixture, "an equal site costs only its row") {
  const DebugValue locals[] = {DebugValue::at(Location::in(Gpr::R8), Type::Ref)};
  const DebugScope scopes[] = {{caller, 1, locals, {}, {}}, {callee, 2, locals, {}, {}}};
  writer.add_site({8, kNoLandingPad, Resume::Reexecute, TrapReason::NullCheck, {}, scopes, {}});
  const size_t one_site = writer.packed_size();
  writer.add_site({16, kNoLandingPad, Resume::Reexecute, TrapReason::RangeCheck, {}, scopes, {}});
  CHECK(writer.packed_size() == one_site + sizeof(PackedSite));
}

}  // namespace
}  // namespace minispot
