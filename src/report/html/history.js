// @ts-check

/**
 * @typedef {{release: string, soname: string | null, verdict: string | null,
 *   breaks_without_new_soname: boolean, exports: number, added: string[], removed: string[],
 *   reversioned: string[], failures: string[], not_seen: string[]}} Step
 * @typedef {{first: string, last: string, missing_in?: string[]}} Lifetime
 * @typedef {{name: string, releases: Step[], symbols: Record<string, Lifetime>}} Timeline
 * @typedef {{timeline: Timeline, conclusion: string, demangled: Record<string, string>}} Library
 */

/** @type {Library[]} */
const libraries = JSON.parse(byId("data").textContent ?? "");

/** @param {Library} library @param {string} key */
const readable = (library, key) => (Object.hasOwn(library.demangled, key) ? library.demangled[key] : key);

/** @param {HTMLElement} box @param {number} from @param {number} to */
function spanning(box, from, to) {
  box.style.gridColumn = `${from + 1} / ${to + 2}`;
  return box;
}

/** A row with a column for each release. @param {Timeline} timeline @param {HTMLElement[]} boxes */
function track(timeline, boxes) {
  const row = element("div", "track", ...boxes);
  row.style.gridTemplateColumns = `repeat(${timeline.releases.length}, minmax(6.5rem, 1fr))`;
  return row;
}

/** @param {Timeline} timeline */
function sonames({ releases }) {
  const boxes = [];
  let start = 0;
  for (const [index, step] of releases.entries()) {
    if (index + 1 < releases.length && releases[index + 1].soname === step.soname) continue;
    boxes.push(spanning(element("div", "soname text", step.soname ?? "(none)"), start, index));
    start = index + 1;
  }
  return boxes;
}

/** @param {Step} step @param {string} id */
function marker(step, id) {
  const box = link(`#${id}`, `marker ${step.verdict ?? "kept"}${step.breaks_without_new_soname ? " unannounced" : ""}`,
    element("b", "", step.release), element("div", "level", step.verdict ?? "new"));
  /** @type {["added" | "reversioned" | "removed", string][]} */
  const kinds = [["added", "+"], ["reversioned", "~"], ["removed", "\u2212"]];
  for (const [kind, sign] of kinds) {
    if (step[kind].length) box.append(element("span", `tally ${kind}`, sign + step[kind].length), " ");
  }
  if (step.breaks_without_new_soname) box.append(element("div", "level", "same soname"));
  return box;
}

/** A bar for each set of exports with one first and last release. @param {Library} library */
function lifetimes(library) {
  const { timeline } = library;
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const column = new Map(timeline.releases.map((step, index) => [step.release, index]));
  /** @type {Map<string, {lifetime: Lifetime, from: number, to: number, names: string[]}>} */
  const spans = new Map();
  for (const [key, lifetime] of Object.entries(timeline.symbols)) {
    const name = readable(library, key);
    if (!words.every((word) => `${key} ${name}`.toLowerCase().includes(word))) continue;
    const id = JSON.stringify(lifetime);
    const span = spans.get(id) ?? { lifetime, from: column.get(lifetime.first) ?? 0, to: column.get(lifetime.last) ?? 0, names: [] };
    span.names.push(name);
    spans.set(id, span);
  }
  return [...spans.values()].sort((a, b) => a.from - b.from || b.to - a.to).map(({ lifetime, from, to, names }) => {
    const gaps = lifetime.missing_in ? `, not in ${lifetime.missing_in.join(", ")}` : "";
    const label = (names.length === 1 ? names[0] : `${names.length} exports`) + gaps;
    const contents = () => [element("pre", "", [`${lifetime.first} to ${lifetime.last}`, ...names].join("\n"))];
    const tone = to + 1 < timeline.releases.length || gaps ? "removed" : "added";
    return track(timeline, [spanning(fold(`span text ${tone}`, [label], contents), from, to)]);
  });
}

/** @param {Library} library @param {Step} step @param {string} id */
function changes(library, step, id) {
  /** @type {[string, string[]][]} */
  const lists = [["failing", step.failures], ["removed", step.removed], ["re-versioned", step.reversioned],
    ["added", step.added], ["not seen", step.not_seen]];
  const box = fold(step.verdict ?? "kept",
    [element("b", "", `${step.release} `), element("span", "level", step.verdict ?? "new"), element("span", "faint", `${step.exports} exports`)],
    () => lists.filter(([, items]) => items.length).map(([label, items]) => fold("inner", [`${items.length} ${label}`],
      () => [element("pre", "", items.map((item) => readable(library, item)).join("\n"))], items.length <= 12)),
    step.breaks_without_new_soname);
  box.id = id;
  return box;
}

const redraws = libraries.map((library, number) => {
  const { timeline } = library;
  const ids = timeline.releases.map((step) => `${number}-${step.release.replace(/[^\w.-]/g, "_")}`);
  const bars = element("div", "", ...lifetimes(library));
  byId("libraries").append(element("h2", "", timeline.name), element("p", "", library.conclusion),
    element("div", "timeline", element("div", "tracks", track(timeline, sonames(timeline)),
      track(timeline, timeline.releases.map((step, index) => marker(step, ids[index]))), bars)),
    ...timeline.releases.map((step, index) => changes(library, step, ids[index])));
  return () => bars.replaceChildren(...lifetimes(library));
});

function openLinkedRelease() {
  const box = document.getElementById(location.hash.slice(1));
  box?.toggleAttribute("open", true);
  box?.querySelector("summary")?.focus();
}

byId("filters").oninput = () => redraws.forEach((redraw) => redraw());
byId("filters").onsubmit = (event) => event.preventDefault();
window.onhashchange = openLinkedRelease;
openLinkedRelease();
