// @ts-check
"use strict";

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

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

/**
 * Its contents are made only when it is first opened.
 * @param {string} className
 * @param {(Node | string)[]} summary
 * @param {() => (Node | string)[]} contents
 * @param {boolean} startsOpen
 */
function fold(className, summary, contents, startsOpen = false) {
  const box = element("details", className, element("summary", "", ...summary));
  const fill = () => box.childElementCount === 1 && box.append(...contents());
  box.addEventListener("toggle", fill);
  if (startsOpen) {
    box.toggleAttribute("open");
    fill();
  }
  return box;
}

/** @param {string[]} headings @param {HTMLElement[]} rows */
function table(headings, rows) {
  const head = element("tr", "", ...headings.map((heading) => element("th", "", heading)));
  return element("table", "", element("thead", "", head), element("tbody", "", ...rows));
}

/** @param {string} href @param {string} className @param {...(Node | string)} children */
function link(href, className, ...children) {
  const made = element("a", className, ...children);
  made.setAttribute("href", href);
  return made;
}

