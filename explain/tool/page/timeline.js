// @ts-check
// The run from left to right: compilations by tier, deoptimizations and collections.

const LANES = ["C2", "C1", "deoptimized", "collections"];
const LANE_HEIGHT = 20;
const LANE_LABEL_WIDTH = 80;
const NARROWEST_MARK = 3;

/**
 * The times to label: multiples of 1, 2 or 5.
 * @param {number} duration
 */
function tickTimes(duration) {
  const power = 10 ** Math.floor(Math.log10(duration / 4));
  const step = power * ([1, 2, 5].find((factor) => duration / (power * factor) <= 8) ?? 10);
  return Array.from({ length: Math.floor(duration / step) + 1 }, (_, i) => i * step);
}

/**
 * The times in which the old space was marked beside the program. A full collection ends a marking too.
 * @param {Timeline} timeline
 */
function markings({ collections, duration }) {
  return collections.flatMap((start, index) => {
    if (start.phase !== "Mark Start") return [];
    const last = collections.find((each, later) => later > index && ["Mark End", "Full"].includes(each.phase));
    return [{ time: start.time, end: last?.end ?? duration }];
  });
}

/** @param {Run} run @param {number} width */
function drawTimeline({ timeline, methods }, width) {
  const duration = Math.max(timeline.duration, 4);
  const bottom = LANES.length * LANE_HEIGHT;
  /** @param {number} time */
  const x = (time) => LANE_LABEL_WIDTH + (time / duration) * (width - LANE_LABEL_WIDTH - 30);
  /** @param {string} lane @param {{time: number, end?: number}} when @param {string} style @param {string} tip */
  const mark = (lane, { time, end = time }, style, tip) => {
    const y = LANES.indexOf(lane) * LANE_HEIGHT + 3;
    const size = { width: Math.max(x(end) - x(time), NARROWEST_MARK), height: LANE_HEIGHT - 6 };
    return shape("rect", { x: x(time), y, ...size, class: style }, [
      shape("title", {}, [`${time.toFixed(1)} ms: ${tip}`]),
    ]);
  };
  /** @param {string} lane @param {DeoptimizationMark} event @param {string} style @param {string} tab */
  const methodMark = (lane, event, style, tab) => {
    const method = methods[event.method];
    const box = mark(
      lane,
      event,
      method?.library === false ? style : `${style} library`,
      `#${event.compile} ${method?.name ?? ""}`,
    );
    return shape("a", { href: addressOf({ method: event.method, compile: event.compile, tab }) }, [box]);
  };
  /** @param {CollectionMark} event */
  const collectionMark = (event) => {
    const kind = event.phase.toLowerCase();
    const sizes = [event.before, event.after].map((bytes) => (bytes / 2 ** 20).toFixed(1));
    return mark(
      "collections",
      event,
      kind,
      `${kind} pause, ${sizes.join(" to ")} MB, in ${(event.end - event.time).toFixed(1)} ms`,
    );
  };
  return shape("svg", { width, height: bottom + 16, role: "img", "aria-label": "Timeline" }, [
    ...LANES.map((lane, i) => shape("text", { y: i * LANE_HEIGHT + 14 }, [lane])),
    ...tickTimes(duration).flatMap((time) => [
      shape("line", { x1: x(time), x2: x(time), y2: bottom }),
      shape("text", { x: x(time), y: bottom + 12, "text-anchor": "middle" }, [`${time} ms`]),
    ]),
    ...timeline.compilations.map((each) =>
      each.tier === 4 ? methodMark("C2", each, "c2", "code") : methodMark("C1", each, "c1", "code"),
    ),
    ...timeline.deoptimizations.map((each) => methodMark("deoptimized", each, "deoptimization", "deoptimizations")),
    ...markings(timeline).map((each) =>
      mark("collections", each, "marking", `concurrent marking, for ${(each.end - each.time).toFixed(1)} ms`),
    ),
    ...timeline.collections.map(collectionMark),
  ]);
}
