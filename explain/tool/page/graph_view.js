// @ts-check
// C2's graph after each pass that changed it. Lines that the pass added are lit, and those that it removed are listed.

// As in graph_layout.h.
const MOST_COLUMNS_DRAWN = 76;
const GRAPH_LINE_HEIGHT = 15;
const BLOCK_MARGIN = 6;

/**
 * The lines of the nodes, without those of the blocks and their exits.
 * @param {Drawing | undefined} drawing
 */
function nodeLines(drawing) {
  return new Set(drawing?.blocks.flatMap((block) => block.lines.slice(1).filter((line) => !line.startsWith("->"))));
}

/** @param {Drawing[]} drawings @param {number} index */
function changesOf(drawings, index) {
  const after = nodeLines(drawings[index]);
  const before = index === 0 ? after : nodeLines(drawings[index - 1]);
  return {
    added: new Set([...after].filter((line) => !before.has(line))),
    removed: [...before].filter((line) => !after.has(line)),
  };
}

/** @param {string} line @param {number} index @param {Set<string>} added */
function lineStyle(line, index, added) {
  if (index === 0) return "heading";
  if (added.has(line)) return "added";
  return line.startsWith("->") || line.includes("= FrameState") ? "state" : "";
}

/** @param {Block} block @param {Set<string>} added */
function drawBlock({ lines, centre, size: [width, height] }, added) {
  const texts = lines.map((line, i) => {
    const shown = line.length > MOST_COLUMNS_DRAWN ? line.slice(0, MOST_COLUMNS_DRAWN - 1) + "…" : line;
    const position = { x: BLOCK_MARGIN, y: (i + 1) * GRAPH_LINE_HEIGHT + 2 };
    return shape("text", { ...position, class: lineStyle(line, i, added) }, [shown, shape("title", {}, [line])]);
  });
  const corner = [centre[0] - width / 2, centre[1] - height / 2];
  return shape("g", { transform: `translate(${corner})` }, [shape("rect", { width, height, rx: 4 }), ...texts]);
}

/** @param {Drawing} drawing @param {Set<string>} added */
function drawGraph({ size: [width, height], blocks, edges }, added) {
  const arrow = { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 7, markerHeight: 7, orient: "auto" };
  return shape("svg", { width: width + 2, height: height + 2 }, [
    shape("marker", arrow, [shape("path", { d: "M0,0 L8,4 L0,8 z" })]),
    ...blocks.map((block) => drawBlock(block, added)),
    ...edges.map(([start, ...curves]) =>
      shape("path", { d: `M${start} C${curves.join(" ")}`, "marker-end": "url(#arrow)" }),
    ),
  ]);
}

/**
 * For a graph that was not placed.
 * @param {Drawing} drawing @param {Set<string>} added
 */
function listGraph({ blocks }, added) {
  return element(
    "div",
    {},
    blocks.map(({ lines }) => {
      return element(
        "pre",
        {},
        lines.map((line, i) => element("div", { class: lineStyle(line, i, added) }, [line])),
      );
    }),
  );
}

/** @param {Route} route @param {Compilation | undefined} compilation */
function graphView(route, compilation) {
  if (compilation?.tier !== 4) return emptyView("Only C2, at tier 4, builds a graph.");
  const drawings = readGraphs(compilation.id);
  if (!drawings)
    return emptyView(
      "The log has a library method's graphs only if -XX:CompileCommand=print names it, and without -Xbatch only the " +
        "first few of a run. The report has only as many as fit.",
    );
  const chosen = Math.min(route.pass ?? drawings.length - 1, drawings.length - 1);
  const passes = drawings.map(({ pass }, i) => {
    const { added, removed } = changesOf(drawings, i);
    const change = added.size + removed.length > 0 ? `+${added.size} −${removed.length}` : "";
    return link({ ...route, pass: i }, [pass, element("span", { class: "faint" }, [change])], i === chosen);
  });
  const { added, removed } = changesOf(drawings, chosen);
  const drawing = drawings[chosen];
  const gone = [
    element("h3", {}, [`Removed or changed by ${drawing.pass}`]),
    element("pre", { class: "removed" }, [removed.join("\n")]),
  ];
  return element("div", { class: "graph" }, [
    element("div", { class: "passes" }, removed.length > 0 ? [...passes, ...gone] : passes),
    element("div", {}, [drawing.size[0] > 0 ? drawGraph(drawing, added) : listGraph(drawing, added)]),
  ]);
}
