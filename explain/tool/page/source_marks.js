// @ts-check
// What a compilation decided, as badges for the lines of the source.

/** @typedef {{place: Place, text: string, tone: string, tab?: string}} SourceMark */

/** @type {Record<string, [string, string]>} */
const FATES = {
  Eliminated: ["removed", "good"],
  Sunk: ["only where it escapes", "good"],
  OnStack: ["on the stack", "good"],
  Kept: ["on the heap", "bad"],
};

/** @param {Place} place */
const isInLibrary = (place) => /^(java|javax|jdk|sun|com\.sun)\./.test(place.method) || isLambdaClass(place.method);

/**
 * Marks a place. An inlined copy names its caller, since copies may fare differently. What happens in the library is
 * also marked on the user's line that leads there.
 * @param {Place[]} places the innermost first @param {string} text @param {string} tone @returns {SourceMark[]}
 */
function marksAlong([place, ...callers], text, tone) {
  const caller = callers.find((each) => !isInLibrary(each));
  if (!caller) return [{ place, text, tone }];
  const copy = { place, text: `${text}, for ${simpleName(caller.method)} line ${caller.line}`, tone };
  if (!isInLibrary(place)) return [copy];
  return [copy, { place: caller, text: `${text}, in ${simpleName(place.method)}`, tone }];
}

/** @param {AllocationEvent} allocation @returns {SourceMark[]} */
function allocationMarks(allocation) {
  const { position, callers = [], cause, cause_position, cause_callers = [] } = allocation;
  const name = simpleName(allocation.class);
  const [fate, tone] = FATES[allocation.fate] ?? [allocation.fate, ""];
  const marks = marksAlong([position, ...callers], `new ${name}: ${fate}`, tone);
  if (!cause_position) return marks;
  const causeTone = tone === "bad" ? "bad" : "bet";
  return [...marks, ...marksAlong([cause_position, ...cause_callers], `${name} is ${cause}`, causeTone)];
}

/** @param {InlineEvent} call @returns {SourceMark[]} */
function callMarks({ method, inlined, reason, path }) {
  if (inlined) return [{ place: path[path.length - 1], text: `inlined ${simpleName(method)}`, tone: "" }];
  return marksAlong([...path].reverse(), `calls ${simpleName(method)}: ${reason}`, "bet");
}

/**
 * The line of the trap, and each line whose inlined call leads to it.
 * @param {DeoptimizedEvent} event @returns {SourceMark[]}
 */
function deoptimizationMarks({ frames, reason }) {
  return frames.map((place, depth) => {
    const where = depth === 0 ? "here" : `in ${simpleName(frames[0].method)}`;
    return { place, text: `deoptimized ${where}: ${reason}`, tone: "bad", tab: "deoptimizations" };
  });
}

/** @param {Compilation | undefined} compilation @returns {SourceMark[]} */
function sourceMarks(compilation) {
  return [
    ...eventsOf(compilation, "allocation").flatMap(allocationMarks),
    ...callsOf(compilation).flatMap(callMarks),
    ...eventsOf(compilation, "lock_eliminated").flatMap(({ position, callers = [] }) =>
      marksAlong([position, ...callers], "lock removed", "good"),
    ),
    ...eventsOf(compilation, "bets")
      .flatMap(({ traps }) => traps)
      .flatMap((trap) => marksAlong([trap, ...(trap.callers ?? [])], `bet: ${trap.reason}`, "bet")),
    ...eventsOf(compilation, "deoptimized").flatMap(deoptimizationMarks),
  ];
}
