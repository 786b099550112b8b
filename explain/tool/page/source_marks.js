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

/** @param {AllocationEvent} allocation @returns {SourceMark[]} */
function allocationMarks(allocation) {
  const name = simpleName(allocation.class);
  const [fate, tone] = FATES[allocation.fate] ?? [allocation.fate, ""];
  const marks = [{ place: allocation.position, text: `new ${name}: ${fate}`, tone }];
  if (allocation.cause_position) {
    marks.push({
      place: allocation.cause_position,
      text: `${name} is ${allocation.cause}`,
      tone: tone === "bad" ? "bad" : "bet",
    });
  }
  return marks;
}

/** @param {InlineEvent} call @returns {SourceMark} */
function callMark(call) {
  const name = simpleName(call.method);
  const text = call.inlined ? `inlined ${name}` : `calls ${name}: ${call.reason}`;
  return { place: call.path[call.path.length - 1], text, tone: call.inlined ? "" : "bet" };
}

/** @param {Compilation | undefined} compilation @returns {SourceMark[]} */
function sourceMarks(compilation) {
  return [
    ...eventsOf(compilation, "allocation").flatMap(allocationMarks),
    ...callsOf(compilation).map(callMark),
    ...eventsOf(compilation, "lock_eliminated").map((lock) => ({
      place: lock.position,
      text: "lock removed",
      tone: "good",
    })),
    ...eventsOf(compilation, "bets").flatMap((bets) =>
      bets.traps.map((trap) => ({ place: trap, text: `bet: ${trap.reason}`, tone: "bet" })),
    ),
    ...eventsOf(compilation, "deoptimized").map((each) => ({
      place: each.frames[0],
      text: `deoptimized here: ${each.reason}`,
      tone: "bad",
      tab: "deoptimizations",
    })),
  ];
}
