// @ts-check
// The page's frame: the pages about the whole run, the list of methods, and the chosen method's compilations and tabs.

const MOST_METHODS_LISTED = 400;
const MOST_HOSTS_LISTED = 4;

/**
 * The report opens with the first that it offers.
 * @typedef {{title: string, isOffered: () => boolean, view: (route: Route) => HTMLElement}} Page
 * @type {Map<string | undefined, Page>}
 */
const PAGES = new Map([
  ["versus", { title: "Versus HotSpot", isOffered: () => readVersus() !== null, view: versusView }],
  ["hot", { title: "Hot spots", isOffered: () => readProfile() !== null, view: hotView }],
  ["flames", { title: "Flame graph", isOffered: () => readProfile() !== null, view: flameView }],
  ["events", { title: "Events", isOffered: () => true, view: eventListView }],
]);

/**
 * @typedef {{route: MethodRoute, details: MethodDetails, compilation?: Compilation, view: HTMLElement}} Shown
 * @type {Map<string | undefined, {title: string, show: (shown: Shown) => void}>}
 */
const TABS = new Map([
  ["why", { title: "Why", show: (it) => it.view.append(storyView(it.route, it.details, it.compilation)) }],
  ["code", { title: "Code", show: (it) => new CodeView(it.route, it.compilation).showIn(it.view) }],
  ["inlining", { title: "Inlining", show: (it) => it.view.append(inliningView(it.route, it.compilation)) }],
  ["graphs", { title: "Graphs", show: (it) => showGraphs(it.view, it.route, it.compilation) }],
  [
    "deoptimizations",
    { title: "Deoptimizations", show: (it) => it.view.append(deoptimizationsView(it.route, it.compilation)) },
  ],
]);

/** @returns {Route} */
function startRoute() {
  const [page] = [...PAGES].find(([, { isOffered }]) => isOffered()) ?? [];
  return page === "events" && readRun().methods.length > 0 ? { method: 0 } : { page };
}

/** The address's route, if it leads anywhere. */
function currentRoute() {
  const route = routeInAddress();
  const { page, method = Infinity, tab = "code" } = route;
  const exists = page ? PAGES.get(page)?.isOffered() : method < readRun().methods.length && TABS.has(tab);
  return exists ? route : startRoute();
}

/** @param {MethodRow} method */
const nameWithoutParameters = (method) => method.name.split("(")[0];

/** @param {number} index @param {Set<string>} overloaded @param {boolean} isCurrent */
function methodLink(index, overloaded, isCurrent) {
  const method = readRun().methods[index];
  const { name, tier, deoptimizations } = method;
  const plain = nameWithoutParameters(method);
  const parts = [
    element("span", { title: name }, [element("bdi", {}, [shortName(overloaded.has(plain) ? name : plain)])]),
    deoptimizations > 0 ? badge(`${deoptimizations} deopt`, "bad") : "",
    badge(tier === 0 ? "interpreted" : `tier ${tier}`, tier === 4 ? "good" : ""),
    ...shareColumns(method, ["time"]),
  ];
  return link({ method: index }, parts, isCurrent);
}

function overloadedNames() {
  const names = readRun().methods.map(nameWithoutParameters).sort();
  return new Set(names.filter((name, i) => name === names[i + 1]));
}

/** @param {Set<string>} overloaded */
function showMethodList(overloaded) {
  const words = kept.search.toLowerCase().split(/[\s.:]+/);
  const found = [...readRun().methods.entries()].filter(([, { name }]) =>
    words.every((word) => name.toLowerCase().includes(word)),
  );
  const shown = found.slice(0, MOST_METHODS_LISTED);
  const current = currentRoute().method;
  /** @param {string} title @param {boolean} library */
  const group = (title, library) => {
    const links = shown
      .filter(([, method]) => (method.library || isLambdaClass(method.name)) === library)
      .map(([index]) => methodLink(index, overloaded, index === current));
    return links.length > 0 ? [element("h3", {}, [title]), ...links] : [];
  };
  const rest =
    found.length > shown.length ? [emptyView(`Search to see the other ${found.length - shown.length}.`)] : [];
  const none = found.length === 0 ? [emptyView("No method matches.")] : [];
  byId("methods").replaceChildren(...group("Your methods", false), ...group("The library", true), ...rest, ...none);
  resetTabStop(byId("methods"), "a");
}

/** @param {MethodRoute} route @param {Compilation} compilation */
function compilationLink({ method, compile, tab, only }, compilation) {
  const fate = eventsOf(compilation, "deoptimized").length > 0 ? ", deoptimized" : "";
  const title = `#${compilation.id} ${compilation.title}${fate}`;
  return link({ method, compile: compilation.id, tab, only }, [title], compilation.id === compile);
}

/** @param {MethodRoute} route @param {Host} host */
function hostLink({ method, tab }, host) {
  const { file, line = -1 } = readDefinition(method) ?? {};
  const title = `inlined into ${simpleName(nameWithoutParameters(readRun().methods[host.method]))} #${host.compile}`;
  return link({ ...host, tab, ...(line >= 0 && { file, line }) }, [title]);
}

/** @param {MethodRoute} asked @param {HTMLElement} view */
function showMethod(asked, view) {
  const heading = element("h2", {}, [readRun().methods[asked.method].name]);
  view.before(heading);
  const details = readMethod(asked.method);
  if (!details) {
    view.append(emptyView("The report has no details of it. `minispot-explain why` reads them from the log."));
    return;
  }
  const compilation =
    details.compilations.find((each) => each.id === asked.compile) ??
    details.compilations.find((each) => each.id === details.best);
  const route = { ...asked, compile: compilation?.id, tab: asked.tab ?? (compilation ? "code" : "why") };
  if (compilation?.removals) heading.append(faint(compilation.removals));
  const compilations = [
    ...details.compilations.map((each) => compilationLink(route, each)),
    ...details.hosts.filter(hasDetails).slice(0, MOST_HOSTS_LISTED).map((host) => hostLink(route, host)),
  ];
  const tabs = [...TABS].map(([tab, { title }]) => link({ ...route, tab }, [title], tab === route.tab));
  view.before(element("div", { class: "choices" }, compilations), element("div", { class: "tabs" }, tabs));
  TABS.get(route.tab)?.show({ route, details, compilation, view });
}

/** @param {HTMLElement} main */
function showRoute(main) {
  const route = currentRoute();
  const offered = [...PAGES].filter(([, { isOffered }]) => isOffered());
  byId("pages").replaceChildren(...offered.map(([page, { title }]) => link({ page }, [title], page === route.page)));
  const view = element("div", { class: "view", id: "view", tabindex: -1 });
  main.replaceChildren(view);
  const page = PAGES.get(route.page);
  if (page) view.append(page.view(route));
  else showMethod({ method: 0, ...route }, view);
}

/** @param {() => void} showList */
function startSearch(showList) {
  const search = /** @type {HTMLInputElement} */ (byId("search"));
  search.value = kept.search;
  search.addEventListener("input", () => {
    kept.search = search.value;
    showList();
  });
  search.addEventListener("keydown", (event) => {
    const first = byId("methods").querySelector("a");
    if (event.key === "Enter") first?.click();
    if (event.key !== "ArrowDown") return;
    event.preventDefault();
    first?.focus();
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.select();
  });
  withArrowKeys(byId("methods"), "a");
}

function startReport() {
  const { title, summary, warning } = readRun();
  document.title = `${title} · minispot`;
  byId("about").append(
    element("h1", { title }, [title]),
    element("div", { class: "warning" }, [warning]),
    element("pre", {}, [summary]),
  );
  keepAcrossReloads();
  const [nav, main] = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("nav, main"));
  document.body.append(resizable("frame", [nav, main], [3, 11]));
  const overloaded = overloadedNames();
  const draw = () => {
    showMethodList(overloaded);
    showRoute(main);
  };
  startSearch(() => showMethodList(overloaded));
  startTimeline();
  addEventListener("hashchange", () => withFocusKept(() => withSightKept(draw)));
  withSightKept(draw);
}
