// @ts-check
// The data that html_report.cpp puts into the page. Events are as docs/event-log.md describes them.

/**
 * @typedef {{time: number, bytes: number}} Cost in milliseconds of processor time, and in bytes allocated
 * @typedef {Cost & {name: string, library: boolean, tier: number, deoptimizations: number}} MethodRow
 * @typedef {{time: number, end: number, tier: number, method: number, compile: number}} CompilationMark
 * @typedef {{time: number, method: number, compile: number}} DeoptimizationMark
 * @typedef {{time: number, end: number, phase: string, before: number, after: number}} CollectionMark
 * @typedef {{duration: number, compilations: CompilationMark[], deoptimizations: DeoptimizationMark[],
 *     collections: CollectionMark[]}} Timeline
 * @typedef {{title: string, summary: string, warning: string, methods: MethodRow[], timeline: Timeline}} Run
 *
 * @typedef {{method: string, descriptor?: string, bci: number, line: number}} Place
 * @typedef {{file: number, line: number}} SourceLine
 * @typedef {{name: string, value: string, origin: string}} NamedValue
 * @typedef {{event: "inline", method: string, descriptor: string, bytes: number, inlined: boolean, reason: string,
 *     path: Place[], receivers: {class: string, count: number}[], calls: number}} InlineEvent
 * @typedef {{event: "allocation", class: string, position: Place, state: string, fate: string, cause: string,
 *     cause_position?: Place, callers?: Place[], cause_callers?: Place[]}} AllocationEvent
 * @typedef {{event: "lock_eliminated", why: string, position: Place, callers?: Place[]}} LockEvent
 * @typedef {{event: "bets", traps: (Place & {reason: string, callers?: Place[]})[]}} BetsEvent
 * @typedef {{event: "deoptimized", time: number, reason: string, bet: string, pc: number,
 *     frames: (Place & {values: NamedValue[]})[],
 *     objects: {id: number, class: string, fields: NamedValue[], locks: number}[]}} DeoptimizedEvent
 * @typedef {{event: "assembly", text: string}} AssemblyEvent
 * @typedef {InlineEvent | AllocationEvent | LockEvent | BetsEvent | DeoptimizedEvent | AssemblyEvent} LogEvent
 *
 * @typedef {{title: string, lines: string[]}[]} Story
 * @typedef {{id: number, tier: number, title: string, osr: boolean, events: LogEvent[], inlined: number[],
 *     story: Story, removals: string}} Compilation
 * @typedef {{method: number, compile: number}} Host C2's code of another method, which has inlined this one
 * @typedef {{story: Story, compilations: Compilation[], best: number, hosts: Host[]}} MethodDetails
 * @typedef {{method: string, descriptor: string, source: string, file: number, line: number,
 *     bytecode?: {bci: number, line: number, text: string}[]}} Definition
 *
 * @typedef {{share: number, title: string, notes: string[], method: number, line: number, compile: number}} Finding
 * @typedef {Cost & {parent: number, name: string, kind: "own" | "library" | "vm" | "class", method: number}} Flame
 * @typedef {Cost & {headline: string, hotLines: Finding[], heavyAllocations: Finding[], flames: Flame[],
 *     lines: (Cost & {source: string, line: number})[],
 *     instructions: Record<number, (Cost & {address: number})[]>}} Profile a cost includes that of the callees
 *
 * @typedef {{line: number, place: string, kind: string, subject: string, minispot: string, hotspot: string,
 *     differs: boolean}} VersusRow
 * @typedef {{totals: string[][], warning: string, methods: {name: string, method: number, rows: VersusRow[]}[],
 *     methodsLeftOut: number}} Versus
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
const readProfile = () => /** @type {Profile?} */ (readData("profile"));
const readVersus = () => /** @type {Versus?} */ (readData("versus"));
/** @param {number} method */
const readMethod = (method) => /** @type {MethodDetails?} */ (readData(`method-${method}`));
/** @param {number} method */
const readDefinition = (method) => /** @type {Definition?} */ (readData(`definition-${method}`));
/** @param {number} file */
const readSource = (file) => /** @type {string?} */ (readData(`source-${file}`));
/** @param {number} compile */
const readGraphs = (compile) => /** @type {Drawing[]?} */ (readData(`graphs-${compile}`));

/** @param {number} file */
const sourceLines = (file) => readSource(file)?.replace(/^\uFEFF/, "").split(/\r\n|\r|\n/);

/** @param {Host} host */
const hasDetails = ({ method, compile }) => readMethod(method)?.compilations.some(({ id }) => id === compile);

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
 * The method, and those that the compilation inlined into it.
 * @param {number} method @param {Compilation | undefined} compilation
 */
function definitionsIn(method, compilation) {
  return [...new Set([method, ...(compilation?.inlined ?? [])])].flatMap((each) => readDefinition(each) ?? []);
}

/**
 * Nothing for code that has no source, such as a lambda's class.
 * @param {Definition[]} definitions @param {{method: string, line: number}} place
 * @returns {SourceLine | undefined}
 */
function sourceLineOf(definitions, { method, line }) {
  const definition = definitions.find((each) => each.method === method);
  return definition?.source && line >= 0 ? { file: definition.file, line } : undefined;
}

/**
 * The library makes these classes, whatever their package.
 * @param {string} name
 */
const isLambdaClass = (name) => name.includes("$$Lambda");

/**
 * Drops the package.
 * @param {string} name
 */
const shortName = (name) => name.replace(/^([\w$]+\.)+/, "").replace(/\+0x[0-9a-f]{16}/, "");

/**
 * Drops the outer classes too.
 * @param {string} name
 */
const simpleName = (name) => shortName(name).replace(/^(\w+\$)+(?=[A-Z])/, "");

/** @type {Record<string, string>} */
const PRIMITIVES = { Z: "boolean", B: "byte", C: "char", S: "short", I: "int", J: "long", F: "float", D: "double" };

/**
 * "(int, String[])" for "(I[Ljava/lang/String;)V".
 * @param {string} descriptor
 */
function parameterList(descriptor) {
  const types = descriptor.split(")")[0].matchAll(/(\[*)(?:L(?:[^;]*\/)?([^;]*);|(\w))/g);
  const names = [...types].map(([, arrays, name, letter]) => (name ?? PRIMITIVES[letter]) + "[]".repeat(arrays.length));
  return `(${names.join(", ")})`;
}
