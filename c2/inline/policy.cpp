#include "c2/inline/policy.h"

#include <algorithm>

#include "base/compile_commands.h"
#include "base/flags.h"
#include "c2/ir/frame_state.h"
#include "classfile/bytecodes.h"
#include "runtime/classes/class.h"
#include "runtime/classes/event_names.h"
#include "runtime/classes/intrinsics.h"
#include "runtime/classes/known_classes.h"
#include "runtime/classes/resolution.h"
#include "runtime/code/compiled_method.h"
#include "runtime/debugging/breakpoints.h"
#include "x64/kernels/kernels.h"

namespace minispot::c2 {
namespace {

constexpr int kTrivialSize = 6;
constexpr int kMaxInlinedBytes = 8000;
constexpr int kMaxForcedDepth = 100;
constexpr int kMaxRecursion = 1;
// A method this small costs little more than its call, and is inlined into itself once more.
constexpr int kSmallRecursiveSize = 48;
// Each object of a fresh chain passes the call on to the next, as a stream's stages do.
constexpr int kMaxRecursionOnFreshObjects = 6;
// Leaves the rest of the budget to the loop optimizations.
constexpr uint32_t kMaxNodesForInlining = Compilation::kNodeBudget / 2;
constexpr uint64_t kMinHotCount = 100;
constexpr int64_t kMinMatureCount = 100;
constexpr double kMinHotFrequency = 0.03;
constexpr double kMinFrequency = 0.002;
// How much larger a callee may be if inlining it could remove an allocation or the call of a lambda.
constexpr int kGainBonus = 2;

bool is_forced(const Method& method) {
  return method.hints.has(Hint::ForceInline) || method.hints.has(Hint::LambdaFormCompiled);
}

// javac makes `assert` a test of this field, and ends it with a throw. Such code is nearly always left out.
int size_without_assertions(const MethodBody& body) {
  int size = 0;
  bool is_in_assertion = false;
  for (BytecodeCursor at(body.code.bytecode()); !at.done(); at.advance()) {
    is_in_assertion |=
        at.op() == Bytecode::getstatic && body.pool().member_name(at.pool_index()) == "$assertionsDisabled";
    if (!is_in_assertion) size += at.length();
    if (at.op() == Bytecode::athrow) is_in_assertion = false;
  }
  return size;
}

struct Nesting {
  int depth = 0;
  int chosen_depth = 0;  // without the frames that were forced
  int recursions = 0;
};

Nesting nesting_at(const Node* state, const Method& callee) {
  Nesting nesting;
  for (; state != nullptr; state = FrameState(state).caller()) {
    const Method* method = FrameState(state).method();
    nesting.depth++;
    if (!is_forced(*method)) nesting.chosen_depth++;
    if (method == &callee) nesting.recursions++;
  }
  return nesting;
}

// Nothing if the caller has not run often enough with a profile.
std::optional<uint64_t> call_count(const Node* state) {
  const FrameState frame(state);
  if (frame.profile().events() < kMinMatureCount) return std::nullopt;
  return frame.profile().calls_at(frame.bci());
}

bool is_fresh(Node* value) {
  const Node* object = value->unwrapped();
  return object->is(Op::New) || object->is(Op::Box) || (object->is(Op::NewArray) && object->in(1)->is_constant());
}

int recursion_limit(const Method& callee, Inputs arguments) {
  if (callee.body().code.length > kSmallRecursiveSize) return kMaxRecursion;
  return !callee.is_static() && is_fresh(arguments[0]) ? kMaxRecursionOnFreshObjects : kMaxRecursion + 1;
}

bool is_lambda(const Node* value) { return value->type.exact && value->type.klass->is_hidden; }

bool may_return_fresh_object(const Method& method) {
  const MethodBody& body = method.body();
  if (method.signature.result != BasicType::Reference || body.code.length > flags.FreqInlineSize * kGainBonus)
    return false;
  const Class* result = declared_result_class_of(method);
  for (BytecodeCursor at(body.code.bytecode()); result != nullptr && !at.done(); at.advance()) {
    if (at.op() == Bytecode::new_ && peek_class(*body.edition, at.pool_index()) == result) return true;
  }
  return false;
}

// Of a trivial method.
bool is_accessor(const MethodBody& body) {
  for (BytecodeCursor at(body.code.bytecode()); !at.done(); at.advance()) {
    if (at.op() == Bytecode::getfield || at.op() == Bytecode::putfield) return true;
  }
  return false;
}

bool is_exception_method(const Method& method) {
  return method.holder->is_subtype_of(*known_class(KnownClass::Throwable));
}

bool is_compiled_and_big(const Method& method, int bonus) {
  const CompiledMethod* code = compiled_code_of(method);
  return code != nullptr && code->level == 4 && code->instructions_size > flags.InlineSmallCode * bonus;
}

std::optional<InlineDecision> decide_by_rule(const Compilation& compilation, const Method& callee,
                                             const Nesting& nesting) {
  if (!callee.has_bytecode())
    return InlineDecision{Verdict::Never, callee.is_abstract() ? "abstract method" : "native method"};
  if (is_left_to_interpreter(callee.body())) return InlineDecision{Verdict::Never, "has a breakpoint"};
  if (callee.intrinsic == Intrinsic::ObjectInit && is_tampered_with(callee.body()))
    return InlineDecision{Verdict::Never, "its entry registers finalizers"};
  const MethodName name = event_name(callee);
  const std::optional<bool> directed =
      compile_commands.directed_to_inline(name, {event_name(compilation.request.method()), compilation.request.level});
  if (directed == false) return InlineDecision{Verdict::Never, "disallowed by a directive"};
  if (!directed && compile_commands.must_not_inline(name))
    return InlineDecision{Verdict::Never, "disallowed by CompileCommand"};
  if (callee.hints.has(Hint::DontInline)) return InlineDecision{Verdict::Never, "don't inline by annotation"};
  if (kernel_of(callee) != nullptr) return InlineDecision{Verdict::Never, "has a kernel"};
  if (callee.intrinsic == Intrinsic::ExecutePrivileged) return InlineDecision{Verdict::Never, "the VM reads its frame"};
  if (callee.hints.has(Hint::ChangesCurrentThread) &&
      !compilation.request.method().hints.has(Hint::ChangesCurrentThread)) {
    return InlineDecision{Verdict::Never, "method changes current thread"};
  }
  if (!callee.holder->is_linked()) return InlineDecision{Verdict::Never, "method holder not initialized"};
  if (compilation.graph.size() > Compilation::kNodeBudget)
    return InlineDecision{Verdict::NotNow, "NodeCountInliningCutoff"};
  if (nesting.depth > kMaxForcedDepth) return InlineDecision{Verdict::Never, "MaxForceInlineLevel"};
  if (is_forced(callee)) return InlineDecision{Verdict::Always, "force inline by annotation"};
  if (directed == true) return InlineDecision{Verdict::Always, "force inline by a directive"};
  if (compile_commands.must_inline(name)) return InlineDecision{Verdict::Always, "force inline by CompileCommand"};
  if (!flags.Inline) return InlineDecision{Verdict::Never, "not inlineable"};
  if (nesting.chosen_depth > flags.MaxInlineLevel) return InlineDecision{Verdict::Never, "inlining too deep"};
  return std::nullopt;
}

}  // namespace

InlineDecision decide_inlining(const Compilation& compilation, const InlineSite& site, const Method& callee,
                               Inputs arguments) {
  const Nesting nesting = nesting_at(site.state, callee);
  if (!callee.hints.has(Hint::LambdaFormCompiled) && nesting.recursions > recursion_limit(callee, arguments)) {
    return {Verdict::NotNow, "recursive inlining is too deep"};
  }
  if (const std::optional<InlineDecision> decision = decide_by_rule(compilation, callee, nesting)) return *decision;
  // Its body would do in Java what may yet become an instruction.
  const auto is_known = [](Node* argument) { return argument->unwrapped()->is_constant(); };
  if (is_vector_operation(callee.intrinsic) && !std::ranges::all_of(arguments.first(2), is_known))
    return {Verdict::NotNow, "vector species not constant"};
  const int size = callee.body().code.length;
  if (size <= std::min<int64_t>(kTrivialSize, flags.MaxInlineSize)) {
    if (is_accessor(callee.body())) return {Verdict::Always, "accessor"};
    return {Verdict::Always, site.frequency >= kMinHotFrequency ? "inline (hot)" : "inline"};
  }

  const std::optional<uint64_t> count = call_count(site.state);
  if (count == 0) return {Verdict::Never, "never executed"};
  if (compilation.inlined_bytes + size > kMaxInlinedBytes) return {Verdict::Never, "size > DesiredMethodLimit"};
  if (compilation.graph.size() > kMaxNodesForInlining) return {Verdict::NotNow, "NodeCountInliningCutoff"};

  const bool is_hot = count >= kMinHotCount && site.frequency >= kMinHotFrequency;
  const auto fresh_count = std::ranges::count_if(arguments, is_fresh);
  const bool gains =
      is_hot && (fresh_count > 0 || std::ranges::any_of(arguments, is_lambda) || may_return_fresh_object(callee));
  const int bonus = gains ? kGainBonus : 1;
  if (is_exception_method(callee) && !is_hot) return {Verdict::NotNow, "exception method"};
  if (site.frequency < kMinFrequency && fresh_count == 0) return {Verdict::NotNow, "call site not reached"};
  // The callee's own code serves all its callers, and says little about what is left of it with known objects.
  const bool specializes = is_hot && fresh_count >= 2;
  if (!specializes && is_compiled_and_big(callee, bonus))
    return {Verdict::NotNow, "already compiled into a big method"};
  if (size <= flags.MaxInlineSize) {
    return {nesting.recursions == 0 ? Verdict::Always : Verdict::Worthwhile, is_hot ? "inline (hot)" : "inline"};
  }
  if (!is_hot) return {Verdict::NotNow, "too big"};
  if (size > flags.FreqInlineSize * bonus && size_without_assertions(callee.body()) > flags.FreqInlineSize * bonus)
    return {Verdict::NotNow, "hot method too big"};
  return {Verdict::Worthwhile, "inline (hot)"};
}

void charge_for_inlining(Compilation& compilation, const Method& callee) {
  if (!is_forced(callee) && callee.body().code.length > kTrivialSize)
    compilation.inlined_bytes += callee.body().code.length;
}

}  // namespace minispot::c2
