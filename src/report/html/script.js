// @ts-check

/**
 * @typedef {{name: string, text: string, bit_offset: number, bits: number, fate: string}} Part
 * @typedef {{size: number, parts: Part[]}} Shape
 * @typedef {{level: string, rule: string, text: string, subject: string, node?: string,
 *   cause?: number, lines?: string[], place?: string, repair?: string, shapes?: Shape[]}} Finding
 * @typedef {{name: string | null, parents: string[], is_new: boolean, is_gone: boolean,
 *   kept: number, added: number, removed: number, reversioned: number}} Tally
 * @typedef {{name: string, verdict: string, sides: string[], facts: string[], nodes: Tally[],
 *   findings: Finding[], title?: string, types?: string, summary?: string}} Library
 * @typedef {{sign: string, effect: string, repair: string}} Rule
 * @typedef {{library: Library, finding: Finding, effects: Row[], haystack?: string}} Row
 */

const PAGE_SIZE = 200;
const LINES_SHOWN = 12;
const NODES_SHOWN = 12;
/** A table of more libraries than this has those that pass folded away. */
const ROWS_SHOWN = 20;
const LEVELS = ["breaking", "violation", "inconclusive", "warning", "compatible"];

/** @type {{verdict: string, errors: string[], passed_over: string[], has_table: boolean,
 *   rules: Record<string, Rule>, libraries: Library[]}} */
const report = JSON.parse(byId("data").textContent ?? "");

/** What links call each library. Plugins may share a name. @type {Map<Library, string>} */
const anchors = new Map();
/** @type {Map<string, Library>} */
const byAnchor = new Map();
for (const library of report.libraries) {
  const anchor = byAnchor.has(library.name) ? `${library.name}~${anchors.size}` : library.name;
  anchors.set(library, anchor);
  byAnchor.set(anchor, library);
}

/** The findings that have no cause among the others, each with its effects. @type {Row[]} */
const rows = report.libraries
  .flatMap((library) => {
    /** @type {Row[]} */
    const own = library.findings.map((finding) => ({ library, finding, effects: [] }));
    for (const row of own) own[row.finding.cause ?? -1]?.effects.push(row);
    return own.filter((row) => row.finding.cause === undefined);
  })
  .sort((a, b) => LEVELS.indexOf(a.finding.level) - LEVELS.indexOf(b.finding.level));
const allRows = rows.flatMap((row) => [row, ...row.effects]);
const hiddenLevels = new Set();
/** @type {Library | undefined} */
let chosenLibrary;
/** @type {{library: Library, name: string | null, button: HTMLElement} | null} */
let chosenNode = null;
/** The finding that the address names. @type {Row | undefined} */
let linkedRow;
let matching = rows;

/** @param {Library} library @param {Finding} [finding] */
function address(library, finding) {
  const parts = [anchors.get(library) ?? "", ...(finding ? [finding.rule, finding.subject] : [])];
  return `#/${parts.map(encodeURIComponent).join("/")}`;
}

/** @param {Library} library @param {Tally} tally */
function nodeBox(library, tally) {
  const bar = element("div", "bar");
  const counts = element("div", "");
  /** @type {["kept" | "added" | "reversioned" | "removed", string][]} */
  const kinds = [["kept", ""], ["added", "+"], ["reversioned", "~"], ["removed", "\u2212"]];
  for (const [kind, sign] of kinds.filter(([kind]) => tally[kind] > 0)) {
    bar.appendChild(element("span", kind)).style.flexGrow = String(tally[kind]);
    counts.append(element("span", `tally ${kind}`, sign + tally[kind]));
  }
  const state = tally.is_gone ? "removed" : tally.is_new ? "added" : "";
  const parents = tally.parents.length ? `after ${tally.parents.join(", ")}` : "\u00a0";
  const button = element("button", `node ${state}`, tally.name ?? "(no version)",
    element("div", "faint", parents), bar, counts.hasChildNodes() ? counts : "empty");
  button.setAttribute("aria-pressed", "false");
  button.title = "Show only this node's findings";
  button.onclick = () => {
    chosenNode?.button.setAttribute("aria-pressed", "false");
    chosenNode = chosenNode?.button === button ? null : { library, name: tally.name, button };
    chosenNode?.button.setAttribute("aria-pressed", "true");
    filter();
  };
  return button;
}

/** Draws both layouts on one scale of offsets, so that what moved shows. @param {Shape[]} shapes */
function layouts(shapes) {
  const end = (/** @type {Part} */ part) => part.bit_offset + Math.max(part.bits, 1);
  const bounds = shapes.flatMap((shape) => [0, shape.size * 8, ...shape.parts.flatMap((p) => [p.bit_offset, end(p)])]);
  const marks = [...new Set(bounds)].sort((a, b) => a - b);
  const rowOf = new Map(marks.map((mark, index) => [mark, index + 1]));
  const drawn = shapes.map((shape, side) => {
    const grid = element("div", "layout");
    grid.style.gridTemplateRows = `repeat(${marks.length - 1}, 1.5rem)`;
    /** @param {HTMLElement} box @param {number} from @param {number} to @param {string} column */
    const place = (box, from, to, column) => {
      box.style.gridArea = `${rowOf.get(from)} / ${column} / ${rowOf.get(to)}`;
      grid.append(box);
    };
    // The alternatives of a union each get a lane.
    const lanes = [0];
    let covered = 0;
    for (const part of shape.parts) {
      const at = part.bit_offset;
      if (at > covered) place(element("div", "padding"), covered, at, "2");
      let lane = lanes.findIndex((taken) => taken <= at);
      if (lane < 0) lane = lanes.length;
      lanes[lane] = end(part);
      covered = Math.max(covered, end(part));
      const fate = element("span", "fate", part.fate === "kept" ? "" : part.fate);
      const box = element("div", `part ${part.fate}`, fate, `${part.name}: ${part.text}`);
      box.title = `${part.name}: ${part.text}, ${part.bits % 8 ? `${part.bits} bits` : `${part.bits / 8} bytes`}`;
      place(box, at, end(part), String(lane + 2));
      if (lane === 0) place(element("div", "offset", Math.floor(at / 8) + (at % 8 ? `.${at % 8}` : "")), at, end(part), "1");
    }
    if (covered < shape.size * 8) place(element("div", "padding"), covered, shape.size * 8, "2");
    return element("div", "", element("p", "faint", `${side ? "New" : "Old"}: ${shape.size} bytes`), grid);
  });
  return element("div", "layouts", ...drawn);
}

/** @param {string[]} lines */
function foldedLines(lines) {
  const rest = lines.slice(LINES_SHOWN);
  const shown = lines.slice(0, LINES_SHOWN).map((line) => line.length < 400
    ? element("pre", "", line)
    : fold("inner", [element("span", "text", `${line.slice(0, 200)}\u2026`)], () => [element("pre", "", line)]));
  if (rest.length) shown.push(fold("inner", [`${rest.length} more lines`], () => [element("pre", "", rest.join("\n"))]));
  return element("div", "lines", ...shown);
}

/** @param {Row} row */
function particulars({ library, finding, effects }) {
  const rule = report.rules[finding.rule];
  const parts = [element("p", "faint", finding.place ? `${finding.place} ` : "", link(address(library, finding), "", "link"))];
  if (!finding.text.includes(finding.subject)) parts.push(element("pre", "faint", finding.subject));
  if (finding.lines) parts.push(foldedLines(finding.lines));
  const shapes = finding.shapes;
  if (shapes) parts.push(fold("inner", ["Layouts"], () => [layouts(shapes)], shapes[1].parts.length <= 2 * LINES_SHOWN));
  parts.push(element("p", "", element("b", "", "At run time: "), rule.effect));
  if (finding.level !== "compatible") {
    const [first, ...code] = (finding.repair ?? rule.repair).split("\n");
    parts.push(element("p", "", element("b", "", "Repair: "), first), element("pre", "", code.join("\n")));
  }
  if (effects.length) {
    parts.push(element("p", "", element("b", "", "The types that hold it:")));
    parts.push(...effects.map((effect) => findingBox(effect, false)));
  }
  return parts;
}

/** @param {Row} row @param {boolean} startsOpen @returns {HTMLElement} */
function findingBox(row, startsOpen) {
  const { library, finding, effects } = row;
  let origin = report.libraries.length > 1 ? `${finding.rule} in ${library.name}` : finding.rule;
  if (effects.length) origin += `, and ${effects.length} more because of it`;
  const summary = [element("span", "level", finding.level),
    element("span", "text", `${report.rules[finding.rule].sign} ${finding.text}`), element("span", "faint", origin)];
  const box = fold(finding.level, summary, () => particulars(row), startsOpen || isLinked(row));
  if (row === linkedRow) box.id = "linked";
  return box;
}

/** @param {Row} row */
const isLinked = (row) => row === linkedRow || row.effects.some((effect) => effect === linkedRow);

function showMore() {
  const list = byId("findings");
  const shown = list.childElementCount;
  const next = matching.slice(shown, shown + PAGE_SIZE);
  list.append(...next.map((row, index) => findingBox(row, shown + index < 5 && row.finding.level !== "compatible")));
  byId("more").hidden = list.childElementCount >= matching.length;
  return list.children[shown]?.querySelector("summary");
}

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const rule = byId("rule").value;
  const haystack = (/** @type {Row} */ row) => (row.haystack ??= [row.library.name, row.finding.rule,
    row.finding.text, row.finding.subject, ...(row.finding.lines ?? [])].join(" ").toLowerCase());
  const matches = (/** @type {Row} */ row) => !hiddenLevels.has(row.finding.level)
    && (!rule || row.finding.rule === rule)
    && (!chosenLibrary || row.library === chosenLibrary)
    && (!chosenNode || (row.library === chosenNode.library && (row.finding.node ?? null) === chosenNode.name))
    && words.every((word) => haystack(row).includes(word));
  matching = rows.filter((row) => matches(row) || row.effects.some(matches));
  // A linked finding may be pages down, so it comes first.
  if (linkedRow) matching = [...rows.filter(isLinked), ...matching.filter((row) => !isLinked(row))];
  byId("count").textContent = `${allRows.filter(matches).length} of ${allRows.length} findings`;
  byId("findings").replaceChildren();
  showMore();
}

/** @param {Library} library */
function libraryFacts(library) {
  const nodes = () => [element("div", "nodes", ...library.nodes.map((tally) => nodeBox(library, tally)))];
  const heading = element("h2", "", library.title ?? library.name);
  heading.tabIndex = -1;
  return [heading,
    element("p", "faint", library.sides.filter(Boolean).join(" \u2192 ")),
    ...library.facts.map((fact) => fact.length < 240
      ? element("p", "", fact)
      : fold("inner", [`${fact.slice(0, 110)}\u2026`], () => [element("p", "", fact)])),
    ...(library.nodes.length > NODES_SHOWN ? [fold("inner", [`${library.nodes.length} nodes`], nodes)] : nodes())];
}

/** @param {Library[]} libraries */
function libraryTable(libraries) {
  return table(["result", "library", "types", "findings"], libraries.map((library) => element("tr", library.verdict,
    element("td", "level", library.verdict),
    element("td", "", link(address(library), "text", library.title ?? library.name)),
    element("td", "", library.types ?? ""), element("td", "", library.summary ?? ""))));
}

function showOverview() {
  const overview = byId("overview");
  overview.append(...report.errors.map((error) => element("pre", "tally breaking", error)));
  if (report.has_table) {
    const passes = (/** @type {Library} */ library) => ["compatible", "unchanged"].includes(library.verdict);
    const folded = report.libraries.length > ROWS_SHOWN ? report.libraries.filter(passes) : [];
    const shown = report.libraries.filter((library) => !folded.length || !passes(library));
    if (shown.length) overview.append(libraryTable(shown));
    if (folded.length) overview.append(fold("compatible", [`${folded.length} pass`], () => [libraryTable(folded)], !shown.length));
  }
  overview.append(...report.passed_over.map((files) => element("p", "faint", `passed over: ${files}`)));
}

/** Shows what the address names: a library, one finding of it, or everything. */
function followAddress() {
  const library = report.libraries.find((one) => `${location.hash}/`.startsWith(`${address(one)}/`));
  linkedRow = allRows.find((row) => row.library === library && address(library, row.finding) === location.hash);
  chosenLibrary = report.has_table ? library : undefined;
  chosenNode = null;
  const described = report.has_table ? [chosenLibrary ?? []].flat() : report.libraries;
  byId("libraries").replaceChildren(...described.flatMap(libraryFacts));
  if (chosenLibrary) byId("libraries").append(element("p", "", link("#/", "", "Show all libraries")));
  filter();
  const target = linkedRow ? byId("linked").querySelector("summary") : chosenLibrary && byId("libraries").querySelector("h2");
  target?.focus({ preventScroll: true });
  target?.scrollIntoView();
}

byId("verdict").className = report.verdict;
showOverview();
for (const name of Object.keys(report.rules)) byId("rule").append(element("option", "", name));
for (const level of LEVELS) {
  const number = allRows.filter((row) => row.finding.level === level).length;
  const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: true });
  box.oninput = () => (box.checked ? hiddenLevels.delete(level) : hiddenLevels.add(level));
  if (number) byId("levels").append(element("label", `level ${level}`, box, ` ${level} (${number})`));
}
byId("filters").oninput = () => {
  linkedRow = undefined;
  filter();
};
byId("filters").onsubmit = (event) => event.preventDefault();
byId("more").onclick = () => showMore()?.focus();
byId("skip").onclick = (event) => {
  event.preventDefault();
  byId("search").focus();
};
document.onkeydown = (event) => {
  if (event.key === "/" && document.activeElement !== byId("search")) {
    event.preventDefault();
    byId("search").focus();
  }
};
window.onhashchange = followAddress;
followAddress();
