// @ts-check
// The page that the report opens with: the hottest lines and the heaviest allocations.

const FINDINGS_IN_FULL = 4;

/**
 * The line, in the code that ran it: the method's own, or else the busiest that has inlined it.
 * @param {Finding} finding @returns {Route | undefined}
 */
function routeOfFinding({ method, line, compile }) {
  const details = readMethod(method);
  if (!details) return undefined;
  /** @param {Host} host */
  const timeIn = (host) => instructionCosts(host.compile).reduce((sum, { time }) => sum + time, 0);
  const hosts = details.hosts.filter((host) => timeIn(host) > 0 && hasDetails(host));
  const code = compile >= 0 ? { method, compile } : (hosts.sort((a, b) => timeIn(b) - timeIn(a))[0] ?? { method });
  const file = readDefinition(method)?.file;
  return file !== undefined && line >= 0 ? { ...code, tab: "code", file, line } : { method };
}

/** @param {Finding} finding */
function codeOfFinding({ method, line }) {
  const file = readDefinition(method)?.file;
  return file === undefined ? undefined : sourceLines(file)?.[line - 1]?.trim();
}

/** @param {Finding} finding @param {Measure} measure @param {boolean} isInFull */
function findingView(finding, measure, isInFull) {
  const route = routeOfFinding(finding);
  const code = codeOfFinding(finding);
  const notes = finding.notes.map((note) => element("p", { class: note.startsWith("Cure:") && "cure" }, [note]));
  const title = route ? link(route, [finding.title]) : finding.title;
  const details = [code ? element("code", {}, [code]) : "", ...notes];
  return element("div", { class: "finding" }, [
    shareBar(finding.share, measure),
    element("div", {}, [element("h4", {}, [title]), ...(isInFull ? details : [])]),
  ]);
}

/** @param {string} title @param {Finding[]} findings @param {Measure} measure */
function findingList(title, findings, measure) {
  const views = findings
    .filter(({ share }) => share >= LEAST_SHARE_SHOWN)
    .map((finding, rank) => findingView(finding, measure, rank < FINDINGS_IN_FULL));
  const list = views.length > 0 ? views : [faint("The run has no samples of this.")];
  return element("section", { id: `most-${measure}` }, [element("h3", {}, [title]), ...list]);
}

function hotView() {
  const { headline, hotLines, heavyAllocations } = /** @type {Profile} */ (readProfile());
  return element("div", { class: "prose" }, [
    element("p", { class: "faint" }, [headline]),
    element("div", { class: "findings" }, [
      findingList("Hottest lines", hotLines, "time"),
      findingList("Heaviest allocations", heavyAllocations, "bytes"),
    ]),
  ]);
}
