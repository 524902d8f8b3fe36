// @ts-check
"use strict";

/**
 * @typedef {{name: string, text: string, bit_offset: number, bits: number, fate: string}} Part
 * @typedef {{size: number, parts: Part[]}} Shape
 * @typedef {{level: string, rule: string, text: string, subject?: string, node?: string,
 *   lines?: string[], place?: string, repair?: string, shapes?: Shape[]}} Finding
 * @typedef {{name: string | null, parents: string[], is_new: boolean, is_gone: boolean,
 *   kept: number, added: number, removed: number, reversioned: number}} Tally
 * @typedef {{name: string, sides: string[], facts: string[], nodes: Tally[], findings: Finding[]}} Library
 * @typedef {{sign: string, effect: string, repair: string}} Rule
 * @typedef {{library: Library, finding: Finding, haystack?: string}} Row
 */

const PAGE_SIZE = 200;
const LEVELS = ["breaking", "violation", "inconclusive", "warning", "compatible"];

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {{verdict: string, errors: string[], rules: Record<string, Rule>, libraries: Library[]}} */
const report = JSON.parse(byId("data").textContent ?? "");

/** @type {Row[]} */
const rows = report.libraries
  .flatMap((library) => library.findings.map((finding) => ({ library, finding })))
  .sort((a, b) => LEVELS.indexOf(a.finding.level) - LEVELS.indexOf(b.finding.level));
const hiddenLevels = new Set();
/** @type {{library: Library, name: string | null, button: HTMLElement} | null} */
let chosenNode = null;
let matching = rows;

/**
 * Strings become text nodes, so nothing in a report is ever read as markup.
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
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

/** @param {Finding} finding */
function particulars(finding) {
  const rule = report.rules[finding.rule];
  const parts = [];
  if (finding.place) parts.push(element("p", "faint", finding.place));
  if (finding.subject) parts.push(element("pre", "faint", finding.subject));
  if (finding.lines) parts.push(element("pre", "", finding.lines.join("\n")));
  if (finding.shapes) parts.push(layouts(finding.shapes));
  parts.push(element("p", "", element("b", "", "At run time: "), rule.effect));
  if (finding.level !== "compatible") {
    const [first, ...code] = (finding.repair ?? rule.repair).split("\n");
    parts.push(element("p", "", element("b", "", "Repair: "), first), element("pre", "", code.join("\n")));
  }
  return parts;
}

/** @param {Row} row @param {boolean} startsOpen */
function findingBox({ library, finding }, startsOpen) {
  const origin = report.libraries.length > 1 ? `${finding.rule} in ${library.name}` : finding.rule;
  const box = element("details", finding.level, element("summary", "",
    element("span", "level", finding.level),
    element("span", "text", `${report.rules[finding.rule].sign} ${finding.text}`),
    element("span", "faint", origin)));
  const fill = () => box.childElementCount === 1 && box.append(...particulars(finding));
  box.addEventListener("toggle", fill);
  if (startsOpen) {
    box.toggleAttribute("open");
    fill();
  }
  return box;
}

function showMore() {
  const list = byId("findings");
  const shown = list.childElementCount;
  const next = matching.slice(shown, shown + PAGE_SIZE);
  list.append(...next.map((row, index) => findingBox(row, shown + index < 5 && row.finding.level !== "compatible")));
  byId("more").hidden = list.childElementCount >= matching.length;
}

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const rule = byId("rule").value;
  const haystack = (/** @type {Row} */ row) => (row.haystack ??= [row.library.name, row.finding.rule,
    row.finding.text, row.finding.subject, ...(row.finding.lines ?? [])].join(" ").toLowerCase());
  matching = rows.filter((row) => !hiddenLevels.has(row.finding.level)
    && (!rule || row.finding.rule === rule)
    && (!chosenNode || (row.library === chosenNode.library && (row.finding.node ?? null) === chosenNode.name))
    && words.every((word) => haystack(row).includes(word)));
  byId("count").textContent = `${matching.length} of ${rows.length} findings`;
  byId("findings").replaceChildren();
  showMore();
}

byId("verdict").className = report.verdict;
byId("libraries").append(...report.errors.map((error) => element("pre", "tally breaking", error)));
for (const library of report.libraries.filter((one) => one.findings.length || report.libraries.length <= 8)) {
  byId("libraries").append(element("h2", "", library.name),
    element("p", "faint", library.sides.filter(Boolean).join(" \u2192 ")),
    ...library.facts.map((fact) => element("p", "", fact)),
    element("div", "nodes", ...library.nodes.map((tally) => nodeBox(library, tally))));
}
for (const name of Object.keys(report.rules)) byId("rule").append(element("option", "", name));
for (const level of LEVELS) {
  const number = rows.filter((row) => row.finding.level === level).length;
  const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: true });
  box.oninput = () => (box.checked ? hiddenLevels.delete(level) : hiddenLevels.add(level));
  if (number) byId("levels").append(element("label", `level ${level}`, box, ` ${level} (${number})`));
}
byId("filters").oninput = filter;
byId("filters").onsubmit = (event) => event.preventDefault();
byId("more").onclick = showMore;
filter();
