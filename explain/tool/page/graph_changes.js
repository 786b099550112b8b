// @ts-check
// What a pass did to the graph, from the lines of the nodes: "v16 = Add v0 1 : int".

/** These record the interpreter's state, and make no code. */
const STATE_NODE = / = (FrameState|ScalarObject|VirtualObject)\b/;
const HEAP_ALLOCATION = / = (New|NewArray|Box|BoxVector)\b/;

/** @param {Drawing} drawing */
function nodeLines({ blocks }) {
  return blocks.flatMap(({ lines }) => lines.filter((line) => /^v\d+ = /.test(line) && !STATE_NODE.test(line)));
}

/** @param {Drawing} drawing */
const countAllocations = (drawing) => nodeLines(drawing).filter((line) => HEAP_ALLOCATION.test(line)).length;

/**
 * The lines that have no partner among the others. Each of those is a partner once.
 * @param {string[]} lines @param {string[]} others @param {(line: string) => string} keyOf
 */
function unmatched(lines, others, keyOf) {
  /** @type {Map<string, number>} */
  const spare = new Map();
  for (const key of others.map(keyOf)) spare.set(key, (spare.get(key) ?? 0) + 1);
  return lines.filter((line) => {
    const left = spare.get(keyOf(line)) ?? 0;
    spare.set(keyOf(line), left - 1);
    return left <= 0;
  });
}

/**
 * A node stays if it keeps its number and operation, or if it comes back the same but for the numbers.
 * @param {Drawing[]} drawings @param {number} index
 */
function changesOf(drawings, index) {
  let [removed, added] = [drawings[Math.max(index - 1, 0)], drawings[index]].map(nodeLines);
  /** @type {((line: string) => string)[]} */
  const likenesses = [(line) => line.split(" ", 3).join(" "), (line) => line.split(" : ")[0].replace(/\bv\d+/g, "v")];
  for (const keyOf of likenesses) {
    [removed, added] = [unmatched(removed, added, keyOf), unmatched(added, removed, keyOf)];
  }
  return { added: new Set(added), removed };
}
