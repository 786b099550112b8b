// @ts-check
// Source, bytecode and assembly side by side. A row knows the source lines that it belongs to, the innermost first;
// a click chooses a line, and lights up its rows in all three.

/**
 * @typedef {{file: number, line: number}} SourceLine
 * @typedef {{row: HTMLElement, lines: SourceLine[]}} LinkedRow
 */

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

class CodeView {
  /** @param {Route} route @param {Compilation | undefined} compilation */
  constructor(route, compilation) {
    this.route = route;
    this.compilation = compilation;
    const methods = new Set([route.method, ...(compilation?.inlined ?? [])]);
    this.definitions = [...methods].flatMap((method) => readDefinition(method) ?? []);
    this.fileChoice = this.makeFileChoice();
    this.sourcePane = element("div", { class: "rows", id: "source" });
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
    view.append(
      element("div", { class: "panes" }, [
        pane(["Source ", this.fileChoice], this.sourcePane),
        pane(["Bytecode"], element("div", { class: "rows", id: "bytecode" }, this.bytecode())),
        pane(["Assembly"], element("div", { class: "rows", id: "assembly" }, this.assembly())),
      ]),
    );
    const { file, line } = this.route;
    if (file !== undefined && line !== undefined) this.choose({ file, line });
    else this.showFile(this.definitions[0]?.file ?? -1);
  }

  makeFileChoice() {
    const names = new Map(this.definitions.map((each) => [each.file, each.source || "(unknown)"]));
    const choice = element(
      "select",
      { "aria-label": "Source file" },
      [...names].map(([value, name]) => element("option", { value }, [name])),
    );
    choice.addEventListener("change", () => this.showFile(Number(choice.value)));
    return choice;
  }

  /** @param {Place} place @returns {SourceLine} */
  lineOf(place) {
    return { file: this.definitions.find((each) => each.method === place.method)?.file ?? -1, line: place.line };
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
    return listed.flatMap(({ method, file, bytecode = [] }) => [
      element("h3", {}, [shortName(method)]),
      ...bytecode.map(({ bci, line, text }) =>
        this.addRow(this.bytecodeRows, [{ file, line }], [element("span", { class: "number" }, [`${bci}`]), text]),
      ),
    ]);
  }

  assembly() {
    if (!this.compilation) return [emptyView("This method was not compiled.")];
    const [listing] = eventsOf(this.compilation, "assembly");
    if (!listing) return [emptyView("The log has a library method's code only if -XX:CompileCommand=print names it.")];
    return assemblyLines(listing.text).map(({ text, isComment, places }) => {
      const content = isComment ? element("span", { class: "faint" }, [` ${text}`]) : ` ${text}`;
      return this.addRow(
        this.assemblyRows,
        places.map((each) => this.lineOf(each)),
        [content],
      );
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
      if (this.lineOf(place).file !== file) continue;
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
    const text = readSource(file);
    if (text !== null)
      return text
        .replace(/^\uFEFF/, "")
        .split(/\r\n|\r|\n/)
        .map((code, i) => ({ line: i + 1, code }));
    const lines = this.definitions
      .flatMap((each) => (each.file === file ? (each.bytecode ?? []) : []))
      .map((each) => each.line);
    return [...new Set(lines)].sort((a, b) => a - b).map((line) => ({ line, code: "" }));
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
    const rows = this.numberedLines(file).flatMap(({ line, code }) => {
      const row = this.addRow(
        this.sourceRows,
        [{ file, line }],
        [element("span", { class: "number" }, [`${line}`]), code],
      );
      row.classList.toggle("has-code", withCode.has(line));
      row.dataset.line = String(line);
      const badges = marks.get(line);
      return badges ? [row, element("div", { class: "marks" }, [...badges.values()])] : [row];
    });
    const note =
      readSource(file) === null ? [emptyView("The source was not found; name its folder with --source-path.")] : [];
    this.sourcePane.replaceChildren();
    fill(this.sourcePane, {}, [...note, ...rows]);
    const firstLine = this.definitions.find((each) => each.file === file)?.line ?? 0;
    this.sourcePane.scrollTop = this.sourceRows.find(({ lines }) => lines[0].line >= firstLine - 2)?.row.offsetTop ?? 0;
  }

  /** @param {SourceLine} chosen @param {LinkedRow[]} [clicked] the pane that stays where it is */
  choose(chosen, clicked) {
    if (chosen.file !== this.shownFile) this.showFile(chosen.file);
    history.replaceState(null, "", addressOf({ ...this.route, ...chosen }));
    for (const rows of [this.sourceRows, this.bytecodeRows, this.assemblyRows]) {
      const lit = rows.filter(({ row, lines }) => {
        return row.classList.toggle(
          "chosen",
          lines.some((each) => each.file === chosen.file && each.line === chosen.line),
        );
      });
      const pane = lit[0]?.row.parentElement;
      if (pane && rows !== clicked) pane.scrollTop = lit[0].row.offsetTop - pane.clientHeight / 3;
    }
  }
}
