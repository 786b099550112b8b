// @ts-check
// minispot's decisions beside HotSpot's, by method and line.

const MOST_VERSUS_ROWS = 3000;

/** @type {Map<string | undefined, {title: string, shows: (row: VersusRow) => boolean}>} */
const VERSUS_FILTERS = new Map([
  [undefined, { title: "Differences", shows: (row) => row.differs }],
  ["allocation", { title: "Allocations", shows: (row) => row.kind === "allocation" }],
  ["lock", { title: "Locks", shows: (row) => row.kind === "lock" }],
  ["call", { title: "Inlining", shows: (row) => row.kind === "call" }],
  ["tier", { title: "Tiers", shows: (row) => row.kind === "tier" }],
  ["deoptimization", { title: "Deoptimizations", shows: (row) => row.kind === "deoptimization" }],
]);

/** @param {string} verdict @param {boolean} differs */
function verdictCell(verdict, differs) {
  const [word] = verdict.split(" (");
  const tone = ["removed", "inlined", "C2", "none"].includes(word) ? "good" : "bad";
  return element("span", {}, [differs ? badge(word, tone) : word, faint(verdict.slice(word.length))]);
}

/** @param {number} method @param {VersusRow} row */
function versusRow(method, { line, place, subject, minispot, hotspot, differs }) {
  const file = readDefinition(method)?.file;
  const isLinked = line >= 0 && file !== undefined && readMethod(method);
  const where = isLinked ? link({ method, tab: "code", file, line }, [place]) : place;
  return tableRow("td", [where, subject, verdictCell(minispot, differs), verdictCell(hotspot, differs)]);
}

/** @param {Route} route */
function versusView({ only }) {
  const { totals, warning, methods, methodsLeftOut } = /** @type {Versus} */ (readVersus());
  const chosen = VERSUS_FILTERS.has(only) ? only : undefined;
  const allRows = methods.flatMap(({ rows }) => rows);
  const choices = [...VERSUS_FILTERS].map(([only, { title, shows }]) => {
    return link({ page: "versus", only }, [`${title} (${allRows.filter(shows).length})`], only === chosen);
  });
  const table = element("table", { class: "list", id: "verdicts" }, [tableRow("th", ["", "", "minispot", "HotSpot"])]);
  let leftOut = methodsLeftOut;
  for (const { name, method, rows } of methods) {
    const shown = rows.filter((row) => VERSUS_FILTERS.get(chosen)?.shows(row));
    if (shown.length === 0) continue;
    if (table.childElementCount > MOST_VERSUS_ROWS) leftOut++;
    else {
      const title = element("td", { colspan: 4 }, [readMethod(method) ? link({ method }, [name]) : name]);
      fill(table, {}, [element("tr", { class: "method" }, [title]), ...shown.map((row) => versusRow(method, row))]);
    }
  }
  const totalRows = [tableRow("th", ["", "minispot", "HotSpot"]), ...totals.map((cells) => tableRow("td", cells))];
  return element("div", { class: "prose" }, [
    element("div", { class: "warning" }, [warning]),
    element("table", { id: "totals" }, totalRows),
    element("div", { class: "choices" }, choices),
    withArrowKeys(table, "a"),
    leftOut > 0 ? emptyView(`The list ends before ${leftOut} more methods, which took less time.`) : "",
  ]);
}
