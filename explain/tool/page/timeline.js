// @ts-check
// The run from left to right: compilations by tier, deoptimizations and collections. The same events are also a list.

/**
 * @typedef {{time: number, end: number, lane: string, style: string, what: string, method?: MethodRow,
 *     route?: Route}} RunEvent
 */

const LANES = ["C2", "C1", "deoptimized", "collections"];
const LANE_HEIGHT = 22;
const LANE_LABEL_WIDTH = 80;
const RIGHT_MARGIN = 30;
const NARROWEST_MARK = 5;
const SHORTEST_SPAN = 0.02;
const MOST_EVENTS_LISTED = 2000;

/**
 * The times to label: multiples of 1, 2 or 5.
 * @param {Point} span
 */
function tickTimes([from, to]) {
  const power = 10 ** Math.floor(Math.log10((to - from) / 4));
  const step = power * ([1, 2, 5].find((factor) => (to - from) / (power * factor) <= 8) ?? 10);
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, i) => Number(((first + i) * step).toFixed(3)));
}

/**
 * The times in which the old space was marked beside the program. A full collection ends a marking too.
 * @param {Timeline} timeline @returns {RunEvent[]}
 */
function markings({ collections, duration }) {
  return collections.flatMap(({ phase, time }, index) => {
    if (phase !== "Mark Start") return [];
    const last = collections.find((each, later) => later > index && ["Mark End", "Full"].includes(each.phase));
    const end = last?.end ?? duration;
    const what = `concurrent marking, for ${(end - time).toFixed(1)} ms`;
    return [{ time, end, lane: "collections", style: "marking", what }];
  });
}

/** @param {CollectionMark} collection @returns {RunEvent} */
function pauseEvent({ time, end, phase, before, after }) {
  const style = phase.toLowerCase();
  const sizes = [before, after].map((bytes) => (bytes / 2 ** 20).toFixed(1));
  const what = `${style} pause, ${sizes.join(" to ")} MB, in ${(end - time).toFixed(1)} ms`;
  return { time, end, lane: "collections", style, what };
}

/** @param {CompilationMark} compilation @returns {RunEvent} */
function compilationEvent({ time, end, tier, method, compile }) {
  const lane = tier === 4 ? "C2" : "C1";
  const about = { method: readRun().methods[method], route: { method, compile, tab: "code" } };
  const what = `#${compile}, tier ${tier}`;
  // One that the log's end cuts short has no end.
  return { time, end: Math.max(time, end), lane, style: lane.toLowerCase(), what, ...about };
}

/** @param {DeoptimizationMark} deoptimization @returns {RunEvent} */
function deoptimizationEvent({ time, method, compile }) {
  const about = { method: readRun().methods[method], route: { method, compile, tab: "deoptimizations" } };
  return { time, end: time, lane: "deoptimized", style: "deoptimization", what: `#${compile} deoptimized`, ...about };
}

/** @returns {Point} */
const wholeSpan = () => [0, Math.max(readRun().timeline.duration, 4)];
const shownSpan = () => kept.span ?? wholeSpan();

/** In the order of their times. */
function shownEvents() {
  const { timeline } = readRun();
  const [from, to] = shownSpan();
  const events = [
    ...timeline.compilations.map(compilationEvent),
    ...timeline.deoptimizations.map(deoptimizationEvent),
    ...markings(timeline),
    ...timeline.collections.map(pauseEvent),
  ];
  return events.filter(({ time, end }) => end >= from && time <= to).sort((a, b) => a.time - b.time);
}

/** @param {RunEvent} event */
const isOfLibrary = ({ route, method }) => route !== undefined && method?.library !== false;

/** @param {number} centre @param {number} length */
function showSpan(centre, length) {
  const [, duration] = wholeSpan();
  const shown = clamp(length, SHORTEST_SPAN, duration);
  const from = clamp(centre - shown / 2, 0, duration - shown);
  kept.span = [from, from + shown];
  showTimeline();
  const route = currentRoute();
  if (route.page === "events") byId("view").replaceChildren(eventListView(route));
}

/** @param {number} factor @param {number} anchor what stays in place: 0 is the left end, and 1 the right */
function zoomTimeline(factor, anchor = 0.5) {
  const [from, to] = shownSpan();
  const length = Math.max((to - from) / factor, SHORTEST_SPAN);
  showSpan(from + (to - from) * anchor + length * (0.5 - anchor), length);
}

/** @param {number} part of the width */
function panTimeline(part) {
  const [from, to] = shownSpan();
  showSpan((from + to) / 2 + (to - from) * part, to - from);
}

/**
 * Spreads the events out, or lists them if they are too close for that.
 * @param {RunEvent[]} crowd
 */
function openCrowd(crowd) {
  const [first, last] = [crowd[0].time, crowd[crowd.length - 1].time];
  if (last - first < SHORTEST_SPAN / 50) location.hash = addressOf({ page: "events" });
  showSpan((first + last) / 2, (last - first) * 1.5);
}

/**
 * No mark covers another: one ends where the next starts, and events that start too close together share one.
 * @param {RunEvent[]} events @param {(time: number) => number} x @param {{y: number, height: number}} row
 */
function drawRow(events, x, row) {
  /** @type {RunEvent[][]} */
  const crowds = [];
  for (const event of events) {
    const last = crowds.at(-1);
    if (last && x(event.time) - x(last[0].time) <= NARROWEST_MARK) last.push(event);
    else crowds.push([event]);
  }
  return crowds.map((crowd, index) => {
    const [{ time, style, what, method, route }] = crowd;
    const left = x(time);
    const end = Math.max(left + NARROWEST_MARK, ...crowd.map((each) => x(each.end)));
    const right = Math.min(end, index + 1 < crowds.length ? x(crowds[index + 1][0].time) - 1 : end);
    const tip = crowd.length > 1 ? `${crowd.length} events; click to zoom in` : `${what} ${method?.name ?? ""}`;
    const styles = [style, isOfLibrary(crowd[0]) ? "library" : crowd.length > 1 ? "crowd" : ""];
    const title = shape("title", {}, [`${time.toFixed(1)} ms: ${tip}`]);
    const mark = shape("rect", { x: left, width: right - left, ...row, class: styles.join(" ") }, [title]);
    if (crowd.length > 1) mark.addEventListener("click", () => openCrowd(crowd));
    // The keyboard has the list.
    return route && crowd.length === 1 ? shape("a", { href: addressOf(route), tabindex: -1 }, [mark]) : mark;
  });
}

const plotWidth = () => byId("timeline").clientWidth - LANE_LABEL_WIDTH - RIGHT_MARGIN;

function showTimeline() {
  const [from, to] = shownSpan();
  const bottom = LANES.length * LANE_HEIGHT;
  /** @param {number} time */
  const x = (time) => LANE_LABEL_WIDTH + clamp((time - from) / (to - from), 0, 1) * plotWidth();
  const events = shownEvents();
  // What is in the background has a thin row of its own.
  /** @param {RunEvent} event */
  const isMinor = (event) => isOfLibrary(event) || event.style === "marking";
  const lanes = LANES.flatMap((lane, i) => {
    const own = events.filter((event) => event.lane === lane);
    const major = own.filter((event) => !isMinor(event));
    const top = i * LANE_HEIGHT;
    return [
      shape("text", { y: top + 14 }, [lane]),
      ...drawRow(major, x, { y: top + 1, height: 13 }),
      ...drawRow(own.filter(isMinor), x, { y: top + 15, height: 5 }),
    ];
  });
  const ticks = tickTimes([from, to]).flatMap((time) => [
    shape("line", { x1: x(time), x2: x(time), y2: bottom }),
    shape("text", { x: x(time), y: bottom + 12, "text-anchor": "middle" }, [`${time} ms`]),
  ]);
  const picture = { width: "100%", height: bottom + 16, role: "img", "aria-label": "Timeline" };
  byId("timeline").replaceChildren(shape("svg", picture, [...ticks, ...lanes]));
}

function startTimeline() {
  byId("timeline-tools").append(
    button("←", "Show earlier events", () => panTimeline(-0.5)),
    button("→", "Show later events", () => panTimeline(0.5)),
    button("+", "Zoom into the timeline", () => zoomTimeline(2)),
    button("−", "Zoom out of the timeline", () => zoomTimeline(0.5)),
    button("Whole run", "Show the whole run", () => zoomTimeline(0.5 ** 64)),
  );
  byId("timeline").addEventListener("wheel", (event) => {
    event.preventDefault();
    const pointer = event.clientX - byId("timeline").getBoundingClientRect().left - LANE_LABEL_WIDTH;
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) panTimeline(event.deltaX / plotWidth());
    else zoomTimeline(2 ** (-event.deltaY / 200), clamp(pointer / plotWidth(), 0, 1));
  });
  addEventListener("resize", showTimeline);
  showTimeline();
}

/** @param {Route} route */
function eventListView({ only }) {
  const all = shownEvents();
  const own = all.filter((event) => event.route && !isOfLibrary(event));
  const events = only ? own : all;
  const rows = events.slice(0, MOST_EVENTS_LISTED).map(({ time, what, method, route }) => {
    return tableRow("td", [`${time.toFixed(2)} ms`, what, route && method ? link(route, [method.name]) : ""]);
  });
  const [from, to] = shownSpan().map((time) => time.toFixed(1));
  return element("div", { class: "prose" }, [
    element("h3", {}, [`Events from ${from} to ${to} ms, as the timeline shows them`]),
    element("div", { class: "choices" }, [
      link({ page: "events" }, [`All (${all.length})`], !only),
      link({ page: "events", only: "own" }, [`Your methods (${own.length})`], Boolean(only)),
    ]),
    withArrowKeys(element("table", { class: "list" }, [tableRow("th", ["time", "event", "method"]), ...rows]), "a"),
    events.length > rows.length ? emptyView(`Zoom in to see the other ${events.length - rows.length}.`) : "",
  ]);
}
