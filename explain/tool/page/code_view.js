// @ts-check
// Source, bytecode and assembly side by side. A row knows the source lines that it belongs to, the innermost first;
// a click or Enter chooses a line, and lights up its rows in all three.

/** @typedef {{row: HTMLElement, lines: SourceLine[]}} LinkedRow */

const MOST_ASSEMBLY_ROWS = 20000;

/**
 * The places in "at A::m @ 5 (line 7) <- B::n @ 11 (line 20)".
 * @param {string} comment @returns {Place[]}
 */
function placesIn(comment) {
  const matches = comment.matchAll(/(\S+::\S+?) ?@ ?(-?\d+) \(line (-?\d+)\)/g);
  return [...matches].map(([, method, bci, line]) => ({ method, bci: Number(bci), line: Number(line) }));
}

/**
 * Of the instruction on this line of a listing, or else NaN.
 * @param {string} line
 */
const addressIn = (line) => Number(/^\s*(0x[0-9A-F]+):/.exec(line)?.[1]);

/**
 * Each line of a listing with its places: those of its own comment, or else of the last one.
 * @param {string} text
 */
function assemblyLines(text) {
  /** @type {Place[]} */
  let current = [];
  return text
    .trimEnd()
    .split("\n", MOST_ASSEMBLY_ROWS)
    .map((line) => {
      const own = placesIn(line);
      const isComment = line.trimStart().startsWith(";;");
      // A block or a stub starts afresh; the lines that describe a safepoint are indented, and do not.
      if (isComment && (own.length > 0 || /;; \S/.test(line))) current = own;
      return { text: line.trim().replace(/ {3,}; /, "  ; "), isComment, places: own.length > 0 ? own : current };
    });
}

/** @param {HTMLElement} row */
const timeBeside = (row) => parseInt(row.querySelector(".share.time")?.textContent || "0");

class CodeView {
  /** @param {MethodRoute} route @param {Compilation | undefined} compilation */
  constructor(route, compilation) {
    this.route = route;
    this.compilation = compilation;
    this.definitions = definitionsIn(route.method, compilation);
    this.fileChoice = this.makeFileChoice();
    this.sourcePane = withArrowKeys(element("div", { class: "rows", id: "source" }), ".row");
    this.shownFile = -1;
    /** @type {LinkedRow[]} */
    this.sourceRows = [];
    /** @type {LinkedRow[]} */
    this.bytecodeRows = [];
    /** @type {LinkedRow[]} */
    this.assemblyRows = [];
  }

  /** @param {HTMLElement} view */
  showIn(view) {
    /** @param {Child[]} title @param {HTMLElement} rows */
    const pane = (title, rows) => element("section", { class: "pane" }, [element("h3", {}, title), rows]);
    /** @param {string} id @param {HTMLElement[]} rows */
    const listing = (id, rows) => withArrowKeys(element("div", { class: "rows", id }, rows), ".row");
    const panes = [
      pane([...shareLegend(), "Source ", this.fileChoice], this.sourcePane),
      pane(["Bytecode"], listing("bytecode", this.bytecode())),
      pane([...shareLegend(), "Assembly"], listing("assembly", this.assembly())),
    ];
    view.append(resizable("code", panes, [7, 3, 6]));
    const { file = this.definitions[0]?.file ?? -1, line } = this.route;
    if (!this.definitions.some((each) => each.file === file)) this.showFile(this.definitions[0]?.file ?? -1);
    else if (line === undefined) this.showFile(file);
    else this.choose({ file, line });
  }

  makeFileChoice() {
    const names = new Map(this.definitions.filter((each) => each.source).map((each) => [each.file, each.source]));
    const choice = element(
      "select",
      { "aria-label": "Source file", hidden: names.size === 0 },
      [...names].map(([value, name]) => element("option", { value }, [name])),
    );
    choice.addEventListener("change", () => {
      this.showFile(Number(choice.value));
      amendAddress({ ...this.route, file: this.shownFile, line: undefined });
    });
    return choice;
  }

  /** @param {Place[]} places */
  linesOf(places) {
    return places.flatMap((place) => sourceLineOf(this.definitions, place) ?? []);
  }

  /** @param {LinkedRow[]} rows @param {SourceLine[]} lines @param {Child[]} children */
  addRow(rows, lines, children) {
    const row = element("div", { class: "row" }, children);
    const target = lines.find((each) => readSource(each.file) !== null) ?? lines[0];
    if (target) row.addEventListener("click", () => this.choose(target, rows));
    rows.push({ row, lines });
    return row;
  }

  bytecode() {
    const listed = this.definitions.filter((each) => each.bytecode);
    if (listed.length === 0) return [emptyView("The log has no bytecode for this method.")];
    return listed.flatMap(({ method, descriptor, bytecode = [] }) => [
      element("h3", {}, [shortName(method) + parameterList(descriptor)]),
      ...bytecode.map(({ bci, line, text }) => {
        const number = element("span", { class: "number" }, [`${bci}`]);
        return this.addRow(this.bytecodeRows, this.linesOf([{ method, bci, line }]), [number, text]);
      }),
    ]);
  }

  assembly() {
    if (!this.compilation) return [emptyView("This method was not compiled.")];
    const [listing] = eventsOf(this.compilation, "assembly");
    if (!listing) return [emptyView("The log has a library method's code only if -XX:CompileCommand=print names it.")];
    const costs = new Map(instructionCosts(this.compilation.id).map((each) => [each.address, each]));
    return assemblyLines(listing.text).map(({ text, isComment, places }) => {
      const shares = shareColumns(costs.get(addressIn(text)));
      const content = isComment ? faint(` ${text}`) : ` ${text}`;
      return this.addRow(this.assemblyRows, this.linesOf(places), [...shares, content]);
    });
  }

  /**
   * The badges of each line of the file.
   * @param {number} file
   */
  marksByLine(file) {
    /** @type {Map<number, Map<string, HTMLElement>>} */
    const byLine = new Map();
    for (const { place, text, tone, tab } of sourceMarks(this.compilation)) {
      if (sourceLineOf(this.definitions, place)?.file !== file) continue;
      const mark = tab
        ? element("a", { class: `badge ${tone}`, href: addressOf({ ...this.route, tab }) }, [text])
        : badge(text, tone);
      byLine.set(place.line, (byLine.get(place.line) ?? new Map()).set(text, mark));
    }
    return byLine;
  }

  /**
   * Without the file, the lines that have bytecode stand empty, and still carry their marks.
   * @param {number} file
   */
  numberedLines(file) {
    const texts = sourceLines(file);
    if (texts) return texts.map((code, i) => ({ line: i + 1, code }));
    const lines = this.definitions
      .flatMap((each) => (each.file === file ? (each.bytecode ?? []) : []))
      .map((each) => each.line);
    const known = new Set(lines.filter((line) => line >= 0));
    return [...known].sort((a, b) => a - b).map((line) => ({ line, code: "" }));
  }

  /** @param {number} file */
  showFile(file) {
    this.shownFile = file;
    this.fileChoice.value = String(file);
    this.sourceRows = [];
    const marks = this.marksByLine(file);
    const withCode = new Set(
      this.assemblyRows.flatMap(({ lines }) => lines.filter((each) => each.file === file).map((each) => each.line)),
    );
    const costs = costsByLine(this.definitions.find((each) => each.file === file)?.source);
    const rows = this.numberedLines(file).flatMap(({ line, code }) => {
      const number = element("span", { class: "number" }, [`${line}`]);
      const row = this.addRow(this.sourceRows, [{ file, line }], [...shareColumns(costs.get(line)), number, code]);
      row.classList.toggle("has-code", withCode.has(line));
      row.dataset.line = String(line);
      const badges = marks.get(line);
      return badges ? [row, element("div", { class: "marks" }, [...badges.values()])] : [row];
    });
    const absence = this.definitions.some((each) => each.file === file && each.source)
      ? "The source was not found; name its folder with --source-path."
      : "Its class names no source file. A lambda's class has none.";
    this.sourcePane.replaceChildren();
    fill(this.sourcePane, {}, readSource(file) === null ? [emptyView(absence), ...rows] : rows);
    const firstLine = this.definitions.find((each) => each.file === file)?.line ?? 0;
    const top = this.sourceRows.find(({ lines }) => lines[0].line >= firstLine - 2)?.row;
    this.sourcePane.scrollTop = top?.offsetTop ?? 0;
    makeTabStop(this.sourcePane, top);
  }

  /** @param {SourceLine} chosen @param {LinkedRow[]} [clicked] the pane that stays where it is */
  choose(chosen, clicked) {
    if (chosen.file !== this.shownFile) this.showFile(chosen.file);
    amendAddress({ ...this.route, ...chosen });
    for (const rows of [this.sourceRows, this.bytecodeRows, this.assemblyRows]) {
      const lit = rows.filter(({ row, lines }) => {
        return row.classList.toggle(
          "chosen",
          lines.some((each) => each.file === chosen.file && each.line === chosen.line),
        );
      });
      const pane = lit[0]?.row.parentElement;
      if (!pane || rows === clicked) continue;
      const [{ row: hottest }] = lit.sort((a, b) => timeBeside(b.row) - timeBeside(a.row));
      pane.scrollTop = hottest.offsetTop - pane.clientHeight / 3;
      makeTabStop(pane, hottest);
    }
  }
}
