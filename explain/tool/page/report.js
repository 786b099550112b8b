// @ts-check
// The page's frame: the list of methods, and the chosen method's compilations and tabs.

const MOST_METHODS_LISTED = 400;

/** @param {MethodRow} method @param {number} index */
function methodLink({ name, tier, deoptimizations }, index) {
  return link(
    { method: index },
    [
      element("span", { title: name }, [element("bdi", {}, [shortName(name).split("(")[0]])]),
      deoptimizations > 0 ? badge(`${deoptimizations} deopt`, "bad") : "",
      badge(tier === 0 ? "interpreted" : `tier ${tier}`, tier === 4 ? "good" : ""),
    ],
    index === currentRoute().method,
  );
}

function showMethodList() {
  const words = /** @type {HTMLInputElement} */ (byId("search")).value.toLowerCase().split(/[\s.:]+/);
  const found = [...readRun().methods.entries()].filter(([, { name }]) =>
    words.every((word) => name.toLowerCase().includes(word)),
  );
  const shown = found.slice(0, MOST_METHODS_LISTED);
  /** @param {string} title @param {boolean} library */
  const group = (title, library) => {
    const links = shown
      .filter(([, method]) => method.library === library)
      .map(([index, method]) => methodLink(method, index));
    return links.length > 0 ? [element("h3", {}, [title]), ...links] : [];
  };
  const rest =
    found.length > shown.length ? [emptyView(`Search to see the other ${found.length - shown.length}.`)] : [];
  const none = found.length === 0 ? [emptyView("No method matches.")] : [];
  byId("methods").replaceChildren(...group("Your methods", false), ...group("The library", true), ...rest, ...none);
}

/** @param {Route} route @param {Compilation} compilation */
function compilationLink({ method, compile, tab }, compilation) {
  const title = `#${compilation.id} ${compilation.title}${eventsOf(compilation, "deoptimized").length > 0 ? ", deoptimized" : ""}`;
  return link({ method, compile: compilation.id, tab }, [title], compilation.id === compile);
}

/** @param {Route} asked @param {MethodDetails} details */
function showDetails(asked, details) {
  const compilation =
    details.compilations.find((each) => each.id === asked.compile) ??
    details.compilations.find((each) => each.id === details.best);
  const route = { ...asked, compile: compilation?.id, tab: asked.tab ?? (compilation ? "code" : "why") };
  const view = element("div", { class: "view" });
  /** @type {[string, string, () => void][]} */
  const tabs = [
    ["why", "Why", () => view.append(storyView(details))],
    ["code", "Code", () => new CodeView(route, compilation).showIn(view)],
    ["inlining", "Inlining", () => view.append(inliningView(route, compilation))],
    ["graphs", "Graphs", () => view.append(graphView(route, compilation))],
    ["deoptimizations", "Deoptimizations", () => view.append(deoptimizationsView(route, compilation))],
  ];
  byId("method").append(
    element(
      "div",
      { class: "choices" },
      details.compilations.map((each) => compilationLink(route, each)),
    ),
    element(
      "div",
      { class: "tabs" },
      tabs.map(([tab, title]) => link({ ...route, tab }, [title], tab === route.tab)),
    ),
    view,
  );
  tabs.find(([tab]) => tab === route.tab)?.[2]();
}

function showRoute() {
  const route = currentRoute();
  const details = readMethod(route.method);
  showMethodList();
  byId("method").replaceChildren(element("h2", {}, [readRun().methods[route.method]?.name ?? "No method"]));
  if (details) showDetails(route, details);
  else
    byId("method").append(
      emptyView("The report has no details of it. `minispot-explain why` reads them from the log."),
    );
}

function showTimeline() {
  byId("timeline").replaceChildren(drawTimeline(readRun(), byId("timeline").clientWidth));
}

function startReport() {
  const { title, summary, warning } = readRun();
  document.title = `${title} · minispot`;
  byId("about").append(
    element("h1", { title }, [title]),
    element("div", { class: "warning" }, [warning]),
    element("pre", {}, [summary]),
  );
  byId("search").addEventListener("input", showMethodList);
  addEventListener("hashchange", showRoute);
  addEventListener("resize", showTimeline);
  showTimeline();
  showRoute();
}
