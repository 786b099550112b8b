// @ts-check
// The tree of calls, with callers above callees, each as wide as its share. Choosing one gives it the whole width.

const FLAME_HEIGHT = 20;
const NARROWEST_FLAME = 0.003;
const WHOLE_RUN = -1;

class FlameGraph {
  /** @param {Profile} profile @param {Route} route */
  constructor(profile, { only, frame = WHOLE_RUN }) {
    this.profile = profile;
    /** @type {Measure} */
    this.measure = only === "bytes" ? "bytes" : "time";
    this.focus = profile.flames[frame]?.[this.measure] > 0 ? frame : WHOLE_RUN;
    /** @type {Map<number, number[]>} */
    this.callees = new Map([WHOLE_RUN, ...profile.flames.keys()].map((index) => [index, []]));
    profile.flames.forEach(({ parent }, index) => this.callees.get(parent)?.push(index));
    /** @type {HTMLElement[]} */
    this.boxes = [];
    this.rows = 0;
  }

  /** @param {number} index @returns {Flame} */
  flame(index) {
    const { time, bytes, flames } = this.profile;
    return flames[index] ?? { time, bytes, parent: WHOLE_RUN, name: "the whole run", kind: "vm", method: -1 };
  }

  /** @param {Flame} flame */
  describe(flame) {
    return `${percent(shareOf(flame, this.measure))} of the ${this.measure}, ${amountText(flame, this.measure)}`;
  }

  /** @param {number} index @param {number} row @param {number} left @param {number} width */
  addBox(index, row, left, width) {
    const flame = this.flame(index);
    const route = { page: "flames", only: this.measure, frame: index === WHOLE_RUN ? undefined : index };
    const name = flame.kind === "class" ? `new ${shortName(flame.name.slice("new ".length))}` : shortName(flame.name);
    const style = `top: ${row * FLAME_HEIGHT}px; left: ${100 * left}%; width: ${100 * width}%`;
    const title = `${flame.name}: ${this.describe(flame)}`;
    this.boxes.push(fill(link(route, [name], index === this.focus), { class: flame.kind, style, title }, []));
    this.rows = Math.max(this.rows, row + 1);
  }

  /** @param {number} index @param {number} row @param {number} left */
  addTree(index, row, left) {
    /** @param {number} each */
    const widthOf = (each) => this.flame(each)[this.measure] / (this.flame(this.focus)[this.measure] || Infinity);
    this.addBox(index, row, left, index === this.focus ? 1 : widthOf(index));
    const callees = this.callees.get(index)?.filter((each) => widthOf(each) >= NARROWEST_FLAME) ?? [];
    for (const callee of callees.sort((a, b) => widthOf(b) - widthOf(a))) {
      this.addTree(callee, row + 1, left);
      left += widthOf(callee);
    }
  }

  element() {
    const callers = [];
    for (let at = this.focus; at !== WHOLE_RUN; at = this.flame(at).parent) callers.unshift(this.flame(at).parent);
    callers.forEach((caller, row) => this.addBox(caller, row, 0, 1));
    this.addTree(this.focus, callers.length, 0);
    const chosen = this.flame(this.focus);
    const name = readMethod(chosen.method) ? link({ method: chosen.method }, [chosen.name]) : chosen.name;
    const choices = MEASURES.map((only) => link({ page: "flames", only }, [`By ${only}`], only === this.measure));
    const picture = element("div", { class: "flames", style: `height: ${this.rows * FLAME_HEIGHT}px` }, this.boxes);
    return element("div", { class: "prose" }, [
      element("div", { class: "choices" }, choices),
      element("p", { id: "chosen-flame" }, [name, `: ${this.describe(chosen)}`]),
      withArrowKeys(picture, "a"),
    ]);
  }
}

/** @param {Route} route */
const flameView = (route) => new FlameGraph(/** @type {Profile} */ (readProfile()), route).element();
