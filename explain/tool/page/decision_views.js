// @ts-check
// The views that list what happened: the story, the inlining tree and the deoptimizations.

/** @param {MethodDetails} details */
function storyView({ story }) {
  return element(
    "div",
    { class: "prose" },
    story.flatMap(({ title, lines }) => [
      element("h3", {}, [title]),
      ...lines.map((line) => element("p", { class: line.startsWith(" ") && "detail" }, [line])),
    ]),
  );
}

/**
 * Leads to the place in the source.
 * @param {Route} route @param {Compilation} compilation @param {Place} place @param {string} text
 */
function sourceLink(route, compilation, place, text) {
  const definitions = [route.method, ...compilation.inlined].map(readDefinition);
  const file = definitions.find((each) => each?.method === place.method)?.file;
  return file === undefined ? text : link({ ...route, tab: "code", file, line: place.line }, [text]);
}

/** @param {Route} route @param {Compilation | undefined} compilation */
function inliningView(route, compilation) {
  const calls = callsOf(compilation);
  if (!compilation || calls.length === 0) return emptyView("This code has no calls.");
  return element(
    "div",
    { class: "prose" },
    calls.map((call) => {
      const site = call.path[call.path.length - 1];
      const receivers = call.receivers.map((each) => ` ${shortName(each.class)}: ${each.count} of ${call.calls}`);
      return element("div", { class: "call", style: `padding-left: ${(call.path.length - 1) * 3}ch` }, [
        sourceLink(route, compilation, site, site.line >= 0 ? `line ${site.line}` : `@ ${site.bci}`),
        ` ${call.method} (${call.bytes} bytes) `,
        badge(call.reason, call.inlined ? "good" : "bet"),
        element("span", { class: "faint" }, receivers),
      ]);
    }),
  );
}

/** @param {Child[]} caption @param {string} kind @param {NamedValue[]} values */
function valueTable(caption, kind, values) {
  /** @param {"td" | "th"} cell @param {string[]} texts */
  const row = (cell, texts) =>
    element(
      "tr",
      {},
      texts.map((text) => element(cell, {}, [text])),
    );
  return element("table", {}, [
    element("caption", {}, caption),
    row("th", ["in the compiled frame", kind, "value"]),
    ...values.map(({ name, value, origin }) => row("td", [origin, name, value])),
  ]);
}

/**
 * The instructions up to the call at which the code stopped.
 * @param {Compilation} compilation @param {number} pc
 */
function codeBefore(compilation, pc) {
  const lines = eventsOf(compilation, "assembly")[0]?.text.split("\n") ?? [];
  const before = lines.filter((line) => Number(/^\s*(0x[0-9A-F]+):/.exec(line)?.[1]) < pc);
  return before
    .slice(-1)
    .map((line) =>
      element("p", { class: "call faint" }, [`The compiled frame stopped at ${line.split(";")[0].trim()}`]),
    );
}

/** @param {Route} route @param {Compilation} compilation @param {DeoptimizedEvent} event */
function deoptimizationView(route, compilation, event) {
  const frames = event.frames.map((frame) => {
    const caption = [
      `${frame.method}, `,
      sourceLink(route, compilation, frame, `line ${frame.line}`),
      `, bytecode ${frame.bci}`,
    ];
    return valueTable(caption, "in the interpreter frame", frame.values);
  });
  const objects = event.objects.map((object) => {
    return valueTable(
      [`#${object.id} ${object.class} `, object.locks > 0 ? badge("locked again", "bet") : ""],
      "field",
      object.fields,
    );
  });
  const cause = event.reason === "none" ? "stopped by the VM, with no bet lost" : `lost its bet that ${event.bet}`;
  return element("section", { class: "deoptimization-view" }, [
    element("h3", {}, [`At ${event.time.toFixed(0)} ms: ${cause}`]),
    ...codeBefore(compilation, event.pc),
    element("div", { class: "sides" }, [
      element("div", {}, [element("h3", { class: "faint" }, ["Frames rebuilt, the innermost first"]), ...frames]),
      element("div", {}, [
        element("h3", { class: "faint" }, [objects.length > 0 ? "Objects rebuilt" : "No object was rebuilt"]),
        ...objects,
      ]),
    ]),
  ]);
}

/** @param {Route} route @param {Compilation | undefined} compilation */
function deoptimizationsView(route, compilation) {
  const events = eventsOf(compilation, "deoptimized");
  if (!compilation || events.length === 0) return emptyView("This code was never deoptimized.");
  return element(
    "div",
    { class: "prose" },
    events.map((event) => deoptimizationView(route, compilation, event)),
  );
}
