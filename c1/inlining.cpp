// Inlines small methods, and those that the library marks @ForceInline, which is how method handles dissolve.
// It looks at sizes alone: C1 has no profile to go by, and must not spend long.
#include <cmath>

#include "base/compile_commands.h"
#include "base/flags.h"
#include "base/optimizer_events.h"
#include "c1/calls.h"
#include "c1/parser.h"
#include "runtime/classes/event_names.h"
#include "runtime/classes/intrinsics.h"
#include "runtime/debugging/breakpoints.h"
#include "x64/kernels/kernels.h"

namespace minispot::c1 {
namespace {

// Each level of inlining shrinks the largest callee to this share, but never below an accessor's size.
constexpr double kNestedSizeRatio = 0.9;
constexpr int kAccessorSize = 6;
// Profiling makes what is inlined much larger, and that code is soon replaced.
constexpr int kMaxProfiledSize = 14;
constexpr int kMaxDepth = 9;
constexpr int kMaxForcedDepth = 40;
constexpr int kMaxInlinedBytes = 8000;

std::optional<bool> directed_to_inline(const Compilation& compilation, const Method& callee) {
  if (compile_commands.directive_count() == 0) return std::nullopt;
  return compile_commands.directed_to_inline(event_name(callee),
                                             {event_name(compilation.request.method()), compilation.request.level});
}

// Empty if it is not.
std::string_view why_forced(const Compilation& compilation, const Method& callee) {
  if (callee.hints.has(Hint::ForceInline) || callee.hints.has(Hint::LambdaFormCompiled))
    return "force inline by annotation";
  if (directed_to_inline(compilation, callee) == true) return "force inline by a directive";
  const bool is_commanded =
      compile_commands.uses(CompileVerb::Inline) && compile_commands.must_inline(event_name(callee));
  return is_commanded ? "force inline by CompileCommand" : "";
}

bool is_forced(const Compilation& compilation, const Method& callee) {
  return !why_forced(compilation, callee).empty();
}

bool has_loop_or_lock(const MethodBody& body) {
  bool found = false;
  for (BytecodeCursor at(body.code.bytecode()); !at.done() && !found; at.advance()) {
    found = at.op() == Bytecode::monitorenter || at.op() == Bytecode::monitorexit;
    at.for_each_target([&](int target) { found |= target <= at.bci(); });
  }
  return found;
}

bool has_seen_exception(const MethodBody& body) {
  return body.profile != nullptr &&
         std::count(body.profile->exceptions_seen, body.profile->exceptions_seen + body.code.length, true) != 0;
}

std::string_view why_too_costly(const Scope& scope, const MethodBody& body) {
  const Method& callee = *body.method;
  const int size = body.code.length;
  if (scope.compilation.inlined_bytes + size > kMaxInlinedBytes) return "total inlining size too large";
  // It has no constants, which are what makes forced inlining pay, and it should stay small.
  if (scope.is_portable() && size > kMaxProfiledSize) return "callee is too large";
  if (is_forced(scope.compilation, callee)) return scope.inline_depth < kMaxForcedDepth ? "" : "inlining too deep";
  if (!flags.Inline) return "inlining is off";
  int depth = 0;
  for (const Scope* outer = &scope; outer != nullptr; outer = outer->caller) {
    if (&outer->method == &callee) return "recursive inlining too deep";
    if (!outer->is_root() && !is_forced(scope.compilation, outer->method)) depth++;
  }
  if (depth >= std::min<int64_t>(kMaxDepth, flags.MaxInlineLevel)) return "inlining too deep";
  if (size <= kAccessorSize && size <= flags.MaxInlineSize) return {};
  if (scope.compilation.profiles() && size > kMaxProfiledSize) return "callee is too large";
  if (scope.paths.frequency() <= kColdFrequency) return "the path throws";
  const double largest_size = static_cast<double>(flags.MaxInlineSize) * std::pow(kNestedSizeRatio, depth);
  return size > largest_size ? "callee is too large" : "";
}

}  // namespace

std::string_view why_not_inline(const Scope& scope, const MethodBody& body) {
  const Method& callee = *body.method;
  if (!callee.has_bytecode()) return callee.is_abstract() ? "abstract method" : "native method";
  if (is_left_to_interpreter(body)) return "has a breakpoint";
  if (callee.hints.has(Hint::DontInline)) return "don't inline by annotation";
  if (const std::string_view reason = why_too_costly(scope, body); !reason.empty()) return reason;
  if (kernel_of(callee) != nullptr) return "has a kernel";
  // Its entry registers finalizers.
  if (callee.intrinsic == Intrinsic::ObjectInit) return "needs its own frame";
  if (!callee.holder->is_linked()) return "callee's klass not linked yet";
  const std::optional<bool> directed = directed_to_inline(scope.compilation, callee);
  if (directed == false) return "disallowed by a directive";
  if (!directed && compile_commands.must_not_inline(event_name(callee))) return "disallowed by CompileCommand";
  if (has_loop_or_lock(body)) return "callee has loops or locks";
  // A landing pad serves the root alone. Without one, the unwinder deals with all inlined frames.
  const bool has_handlers = !body.code.handlers().empty();
  if (has_handlers && has_seen_exception(body)) return "callee has exception handlers";
  if ((has_handlers || callee.is_synchronized()) && scope.pads.are_needed()) return "callee needs its own unwinding";
  return {};
}

bool try_inline(Scope& scope, const Call& call) {
  Method& callee = *call.callee;
  MethodBody& body = callee.body();
  const std::string_view refusal = why_not_inline(scope, body);
  if (wants<InlineDecided>()) {
    const std::string_view reason = refusal.empty() ? why_forced(scope.compilation, callee) : refusal;
    report_inlining(scope, callee, refusal.empty(), reason.empty() ? "inline" : reason);
  }
  if (!refusal.empty()) return false;

  scope.compilation.inlined_bytes += body.code.length;
  // Whether the arena is open has to be read anew: it may have been closed at a safepoint.
  if (callee.hints.has(Hint::Scoped)) scope.table.note_any_write();
  scope.heap.depend_on(body);
  Value result = parse_inlined(scope, body, call.arguments);
  if (result != nullptr && call.result != BasicType::Void) scope.push(result);
  return true;
}

void report_inlining(const Scope& scope, const Method& callee, bool inlined, std::string_view reason) {
  if (!wants<InlineDecided>()) return;
  std::vector<CodePosition> path(scope.inline_depth + 1);
  for (const Scope* outer = &scope; outer != nullptr; outer = outer->caller) {
    path[outer->inline_depth] = event_position(outer->body, outer->at.bci());
  }
  report(InlineDecided{.path = path, .callee = event_name(callee), .inlined = inlined, .reason = reason});
}

}  // namespace minispot::c1
