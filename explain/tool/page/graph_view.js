// @ts-check
// C2's graph after each pass that changed it. Lines that the pass added are lit, and those that it removed are listed.

// As in graph_layout.h.
const MOST_COLUMNS_DRAWN = 76;
const GRAPH_LINE_HEIGHT = 15;
const BLOCK_MARGIN = 6;

/** Below this scale the text cannot be read. */
const READABLE_ZOOM = 0.8;
const DRAWING_PADDING = 20;

/** @param {string} line @param {number} index @param {Set<string>} added */
function lineStyle(line, index, added) {
  if (index === 0) return "heading";
  if (added.has(line)) return "added";
  return line.startsWith("->") || STATE_NODE.test(line) ? "state" : "";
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
  return shape("svg", { viewBox: `-1 -1 ${width + 2} ${height + 2}` }, [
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

/** One graph, with the buttons that zoom it and go through what the pass added. */
class GraphPane {
  /** @param {Drawing} drawing @param {Set<string>} added */
  constructor(drawing, added) {
    this.size = drawing.size;
    this.isDrawn = drawing.size[0] > 0;
    this.picture = this.isDrawn ? drawGraph(drawing, added) : listGraph(drawing, added);
    this.frame = element("div", { id: "drawing", tabindex: 0 }, [this.picture]);
    this.changedBlocks = [...this.picture.children].filter((block) => block.querySelector(".added"));
    this.shownChange = -1;
    this.scale = 1;
    this.frame.addEventListener("wheel", (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoom(this.scale * 2 ** (-event.deltaY / 200));
    });
  }

  element() {
    const zooming = [
      button("+", "Zoom into the graph", () => this.zoom(this.scale * 1.5)),
      button("−", "Zoom out of the graph", () => this.zoom(this.scale / 1.5)),
      button("Fit", "Fit the graph into the pane", () => this.zoom(this.fittingScale())),
    ];
    const changes = this.changedBlocks.length;
    const tools = element("div", { class: "tools" }, [
      ...(this.isDrawn ? zooming : [faint("Listed, since the graph is large or Graphviz is missing.")]),
      changes > 0 ? button("Next change", "Go to the next block with new nodes", () => this.showNextChange()) : "",
      changes > 0 ? faint(`New nodes, in green, are in ${changes} of the blocks.`) : "",
    ]);
    return element("section", { class: "pane" }, [tools, this.frame]);
  }

  fittingScale() {
    const room = [this.frame.offsetWidth, this.frame.offsetHeight].map((length) => length - DRAWING_PADDING);
    return Math.min(1, room[0] / this.size[0], room[1] / this.size[1]);
  }

  /**
   * The middle of the pane stays where it is.
   * @param {number} scale
   */
  zoom(scale) {
    if (!this.isDrawn) return;
    const { frame } = this;
    const across = (frame.scrollLeft + frame.clientWidth / 2) / frame.scrollWidth;
    const down = (frame.scrollTop + frame.clientHeight / 2) / frame.scrollHeight;
    this.scale = sight.zoom = clamp(scale, this.fittingScale(), 3);
    fill(this.picture, { width: this.size[0] * this.scale, height: this.size[1] * this.scale }, []);
    frame.scrollLeft = across * frame.scrollWidth - frame.clientWidth / 2;
    frame.scrollTop = down * frame.scrollHeight - frame.clientHeight / 2;
  }

  showNextChange() {
    this.changedBlocks[this.shownChange]?.classList.remove("shown");
    this.shownChange = (this.shownChange + 1) % this.changedBlocks.length;
    const block = this.changedBlocks[this.shownChange];
    block.classList.add("shown");
    this.zoom(Math.max(this.scale, READABLE_ZOOM));
    block.querySelector(".added")?.scrollIntoView({ block: "center", inline: "center" });
  }
}

/** @param {MethodRoute} route @param {Drawing[]} drawings @param {number} chosen */
function passList(route, drawings, chosen) {
  /** @param {string[]} texts */
  const columns = (...texts) => texts.map((text) => element("span", {}, [text]));
  const passes = drawings.map((drawing, i) => {
    const { added, removed } = changesOf(drawings, i);
    const change = added.size + removed.length > 0 ? `+${added.size} −${removed.length}` : "";
    return link({ ...route, pass: i }, columns(drawing.pass, change, `${countAllocations(drawing)}`), i === chosen);
  });
  const { removed } = changesOf(drawings, chosen);
  const gone = [
    element("h3", {}, [`Removed by ${drawings[chosen].pass}`]),
    element("pre", { class: "removed" }, [removed.join("\n")]),
  ];
  const heading = element("div", { class: "columns" }, columns("pass", "nodes", "allocations"));
  const parts = [heading, ...passes, ...(removed.length > 0 ? gone : [])];
  return withArrowKeys(element("div", { class: "passes", id: "passes" }, parts), "a");
}

/** @param {HTMLElement} view @param {MethodRoute} route @param {Compilation | undefined} compilation */
function showGraphs(view, route, compilation) {
  if (compilation?.tier !== 4) return view.append(emptyView("Only C2, at tier 4, builds a graph."));
  const drawings = readGraphs(compilation.id);
  if (!drawings) {
    const rule =
      "The log has a library method's graphs only if -XX:CompileCommand=print names it, and without -Xbatch only the " +
      "first few of a run. The report has only as many as fit.";
    return view.append(emptyView(rule));
  }
  const chosen = Math.min(route.pass ?? Infinity, drawings.length - 1);
  const graph = new GraphPane(drawings[chosen], changesOf(drawings, chosen).added);
  view.append(resizable("graph", [passList(route, drawings, chosen), graph.element()], [3, 7]));
  view.querySelector("#passes [aria-current]")?.scrollIntoView({ block: "nearest" });
  graph.zoom(sight.zoom ?? graph.fittingScale());
}
