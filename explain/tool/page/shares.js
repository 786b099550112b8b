// @ts-check
// The profile's shares of time and bytes, as they stand beside methods, lines and instructions.

/** @typedef {"time" | "bytes"} Measure */

/** A share that would be rounded to 0% is left out. */
const LEAST_SHARE_SHOWN = 0.005;

/** @type {Measure[]} */
const MEASURES = ["time", "bytes"];

/** @param {number} share */
const percent = (share) => (share < LEAST_SHARE_SHOWN ? "<1%" : `${Math.round(100 * share)}%`);

/** @param {Partial<Cost> | undefined} cost @param {Measure} measure */
const shareOf = (cost, measure) => (cost?.[measure] ?? 0) / (readProfile()?.[measure] || Infinity);

/** @param {Cost} cost @param {Measure} measure */
function amountText({ time, bytes }, measure) {
  return measure === "time" ? `${time.toFixed(0)} ms` : `${(bytes / 2 ** 20).toFixed(1)} MB`;
}

/**
 * The number, on a bar of that length.
 * @param {number} share @param {Measure} measure
 */
function shareBar(share, measure, text = percent(share)) {
  const title = text !== "" && `${text} of the run's ${measure}`;
  return element("span", { class: `share ${measure}`, style: `--share: ${100 * share}%`, title }, [text]);
}

/**
 * Two columns, which stand empty where there is little to tell; or none, if the run has no profile.
 * @param {Partial<Cost> | undefined} cost
 */
function shareColumns(cost, measures = MEASURES) {
  if (!readProfile()) return [];
  return measures.map((measure) => {
    const share = shareOf(cost, measure);
    return share < LEAST_SHARE_SHOWN ? shareBar(0, measure, "") : shareBar(share, measure);
  });
}

/** The heading of those columns. */
function shareLegend() {
  return readProfile() ? MEASURES.map((measure) => element("span", { class: `legend ${measure}` }, [measure])) : [];
}

/** @param {string | undefined} source */
function costsByLine(source) {
  return new Map(readProfile()?.lines.flatMap((each) => (each.source === source ? [[each.line, each]] : [])));
}

/** @param {number} compile */
const instructionCosts = (compile) => readProfile()?.instructions[compile] ?? [];
