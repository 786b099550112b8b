// @ts-check
// The views that list what happened: the story, the inlining tree and the deoptimizations.

/**
 * Leads to the place in the source. Without a source it is only text.
 * @param {MethodRoute} route @param {Compilation | undefined} compilation
 * @param {{method: string, line: number}} place @param {string} text
 */
function sourceLink(route, compilation, place, text) {
  const line = sourceLineOf(definitionsIn(route.method, compilation), place);
  return line ? link({ method: route.method, compile: route.compile, tab: "code", ...line }, [text]) : text;
}

/** @param {MethodRoute} route @param {Compilation} compilation @param {Place} place */
function placeLink(route, compilation, place) {
  return sourceLink(route, compilation, place, place.line >= 0 ? `line ${place.line}` : `bytecode ${place.bci}`);
}

/**
 * Makes links of "line 7", which is the method's own, of "Point::<init> line 3", and of the compilation "#80".
 * @param {MethodRoute} route @param {MethodDetails} details @param {Compilation | undefined} compilation
 * @param {string} sentence
 */
function linkedSentence(route, details, compilation, sentence) {
  return sentence.split(/((?:[^\s(]+::\S+ )?\bline \d+|(?<=ms: )#\d+)/).map((part, index) => {
    if (index % 2 === 0) return part;
    const told = details.compilations.find(({ id }) => part === `#${id}`);
    if (told) return link({ ...route, compile: told.id }, [part]);
    const [, method = readDefinition(route.method)?.method ?? "", line = -1] = /(?:(\S+) )?line (\d+)/.exec(part) ?? [];
    return sourceLink(route, compilation, { method, line: Number(line) }, part);
  });
}

/** @param {MethodRoute} route @param {MethodDetails} details @param {Compilation | undefined} compilation */
function storyView(route, details, compilation) {
  const story = compilation && compilation.id !== details.best ? compilation.story : details.story;
  const paragraphs = story.flatMap(({ title, lines }) => [
    element("h3", {}, [title]),
    ...lines.map((line) =>
      element("p", { class: line.startsWith(" ") && "detail" }, linkedSentence(route, details, compilation, line)),
    ),
  ]);
  return element("div", { class: "prose" }, paragraphs);
}

/** @param {MethodRoute} route @param {Compilation} compilation @param {InlineEvent} call */
function callRow(route, compilation, call) {
  const site = call.path[call.path.length - 1];
  // A list of refusals is no tree, so each names the method that it is in.
  const depth = route.only ? 0 : call.path.length - 1;
  const caller = route.only && call.path.length > 1 ? `${shortName(site.method)} ` : "";
  return element("div", { class: "call", style: `padding-left: ${depth * 3}ch` }, [
    caller,
    placeLink(route, compilation, site),
    ` ${shortName(call.method)}${parameterList(call.descriptor)}, ${call.bytes} bytes `,
    badge(call.reason, call.inlined ? "good" : "bet"),
    faint(...call.receivers.map((each) => ` ${shortName(each.class)}: ${each.count} of ${call.calls}`)),
  ]);
}

/** @param {MethodRoute} route @param {Compilation | undefined} compilation */
function inliningView(route, compilation) {
  if (!compilation) return emptyView("This method was not compiled, and the interpreter inlines nothing.");
  const calls = callsOf(compilation);
  if (calls.length === 0) return emptyView("The log has no calls for this code.");
  const refused = calls.filter((call) => !call.inlined);
  return element("div", { class: "prose" }, [
    element("div", { class: "choices" }, [
      link({ ...route, only: undefined }, [`All calls (${calls.length})`], !route.only),
      link({ ...route, only: "refusals" }, [`Refusals (${refused.length})`], Boolean(route.only)),
    ]),
    ...(route.only ? refused : calls).map((call) => callRow(route, compilation, call)),
  ]);
}

/** @param {Child[]} caption @param {string} kind @param {NamedValue[]} values */
function valueTable(caption, kind, values) {
  return element("table", {}, [
    element("caption", {}, caption),
    tableRow("th", ["in the compiled frame", kind, "value"]),
    ...values.map(({ name, value, origin }) => tableRow("td", [origin, name, value])),
  ]);
}

/**
 * The instructions up to the call at which the code stopped.
 * @param {Compilation} compilation @param {number} pc
 */
function codeBefore(compilation, pc) {
  const lines = eventsOf(compilation, "assembly")[0]?.text.split("\n") ?? [];
  const before = lines.filter((line) => addressIn(line) < pc);
  return before
    .slice(-1)
    .map((line) =>
      element("p", { class: "call faint" }, [`The compiled frame stopped at ${line.split(";")[0].trim()}`]),
    );
}

/** @param {MethodRoute} route @param {Compilation} compilation @param {DeoptimizedEvent} event */
function deoptimizationView(route, compilation, event) {
  const frames = event.frames.map((frame) => {
    const line = frame.line >= 0 ? [placeLink(route, compilation, frame), ", "] : [];
    const caption = [`${frame.method}, `, ...line, `bytecode ${frame.bci}`];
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

/** @param {MethodRoute} route @param {Compilation | undefined} compilation */
function deoptimizationsView(route, compilation) {
  const events = eventsOf(compilation, "deoptimized");
  if (!compilation || events.length === 0) return emptyView("This code was never deoptimized.");
  return element(
    "div",
    { class: "prose" },
    events.map((event) => deoptimizationView(route, compilation, event)),
  );
}
