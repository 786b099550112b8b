// @ts-check
// The data that html_report.cpp puts into the page. Events are as docs/event-log.md describes them.

/**
 * @typedef {{name: string, library: boolean, tier: number, deoptimizations: number}} MethodRow
 * @typedef {{time: number, end: number, tier: number, method: number, compile: number}} CompilationMark
 * @typedef {{time: number, method: number, compile: number}} DeoptimizationMark
 * @typedef {{time: number, end: number, phase: string, before: number, after: number}} CollectionMark
 * @typedef {{duration: number, compilations: CompilationMark[], deoptimizations: DeoptimizationMark[],
 *     collections: CollectionMark[]}} Timeline
 * @typedef {{title: string, summary: string, warning: string, methods: MethodRow[], timeline: Timeline}} Run
 *
 * @typedef {{method: string, descriptor?: string, bci: number, line: number}} Place
 * @typedef {{name: string, value: string, origin: string}} NamedValue
 * @typedef {{event: "inline", method: string, bytes: number, inlined: boolean, reason: string, path: Place[],
 *     receivers: {class: string, count: number}[], calls: number}} InlineEvent
 * @typedef {{event: "allocation", class: string, position: Place, state: string, fate: string, cause: string,
 *     cause_position?: Place}} AllocationEvent
 * @typedef {{event: "lock_eliminated", why: string, position: Place}} LockEvent
 * @typedef {{event: "bets", traps: (Place & {reason: string})[]}} BetsEvent
 * @typedef {{event: "deoptimized", time: number, reason: string, bet: string, pc: number,
 *     frames: (Place & {values: NamedValue[]})[],
 *     objects: {id: number, class: string, fields: NamedValue[], locks: number}[]}} DeoptimizedEvent
 * @typedef {{event: "assembly", text: string}} AssemblyEvent
 * @typedef {InlineEvent | AllocationEvent | LockEvent | BetsEvent | DeoptimizedEvent | AssemblyEvent} LogEvent
 *
 * @typedef {{id: number, tier: number, title: string, osr: boolean, events: LogEvent[], inlined: number[]}} Compilation
 * @typedef {{story: {title: string, lines: string[]}[], compilations: Compilation[], best: number}} MethodDetails
 * @typedef {{method: string, descriptor: string, source: string, file: number, line: number,
 *     bytecode?: {bci: number, line: number, text: string}[]}} Definition
 *
 * @typedef {[number, number]} Point
 * @typedef {{lines: string[], centre: Point, size: Point}} Block
 * @typedef {{pass: string, size: Point, blocks: Block[], edges: Point[][]}} Drawing
 */

/** @type {Map<string, unknown>} */
const parsedData = new Map();

/** @param {string} id @returns {unknown} */
function readData(id) {
  if (!parsedData.has(id)) parsedData.set(id, JSON.parse(document.getElementById(id)?.textContent ?? "null"));
  return parsedData.get(id);
}

const readRun = () => /** @type {Run} */ (readData("run"));
/** @param {number} method */
const readMethod = (method) => /** @type {MethodDetails?} */ (readData(`method-${method}`));
/** @param {number} method */
const readDefinition = (method) => /** @type {Definition?} */ (readData(`definition-${method}`));
/** @param {number} file */
const readSource = (file) => /** @type {string?} */ (readData(`source-${file}`));
/** @param {number} compile */
const readGraphs = (compile) => /** @type {Drawing[]?} */ (readData(`graphs-${compile}`));

/**
 * @template {LogEvent["event"]} Kind
 * @param {Compilation | undefined} compilation @param {Kind} kind
 */
function eventsOf(compilation, kind) {
  const events = compilation?.events.filter((each) => each.event === kind) ?? [];
  return /** @type {Extract<LogEvent, {event: Kind}>[]} */ (events);
}

/**
 * In the order of the call tree, with each call's last verdict.
 * @param {Compilation | undefined} compilation
 */
function callsOf(compilation) {
  /** @type {Map<string, InlineEvent>} */
  const bySite = new Map();
  for (const call of eventsOf(compilation, "inline")) {
    const steps = call.path.map((step, i) => String(step.bci).padStart(5) + (call.path[i + 1] ?? call).method);
    const site = steps.join("\n");
    if (!bySite.get(site)?.inlined) bySite.set(site, call);
  }
  return [...bySite].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, call]) => call);
}

/**
 * Drops the package.
 * @param {string} name
 */
const shortName = (name) => name.replace(/^([\w$]+\.)+/, "");

/**
 * Drops the outer classes too.
 * @param {string} name
 */
const simpleName = (name) => shortName(name).replace(/^(\w+\$)+(?=[A-Z])/, "");
