// What every part of the page uses. Data enters the page only as text nodes, never as markup.
"use strict";

/**
 * @template {HTMLElement} Kind
 * @param {string} selector
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
function pick(selector, kind) {
  const found = document.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** @type {Report} */
const report = JSON.parse(pick("#report", HTMLScriptElement).text);
/** @type {CaseRow[]} */
const caseRows = JSON.parse(pick("#rows", HTMLScriptElement).text);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {...(Node | string | false | null | undefined)} children What is empty is left out.
 */
function make(tag, classes, ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {() => void} action @param {...(Node | string | false)} children */
function linkButton(action, ...children) {
  const button = make("button", "link", ...children);
  button.addEventListener("click", action);
  return button;
}

/** @param {string} name */
const themeColour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

const palette = [
  "#2f6fde",
  "#e8820c",
  "#12a594",
  "#a04ad8",
  "#d6409f",
  "#7a9a12",
  "#a5682a",
  "#38b2e0",
  "#7b8494",
  "#d9b611",
  "#e5533d",
  "#5b52c9",
];
/** @param {number} index */
const seriesColour = (index) => palette[index % palette.length];

/** @param {number} backend */
function backendName(backend) {
  const dot = make("span", "dot");
  dot.style.background = seriesColour(backend);
  return make("b", "", dot, report.backends[backend].label);
}

/** @param {string[]} titles Of the columns before the backends'. */
function tableHead(titles) {
  const headings = [...titles, ...report.backends.map((_, backend) => backendName(backend))];
  return make("thead", "", make("tr", "", ...headings.map((heading) => make("th", "", heading))));
}

/** @param {number} number */
const withCommas = (number) => number.toLocaleString("en-US");
/** @param {number} number @param {string} noun */
const counted = (number, noun) => `${withCommas(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} number */
function threeDigits(number) {
  const rounded = Number(number.toPrecision(3));
  return rounded >= 1000 ? withCommas(rounded) : String(rounded);
}

/** @param {number} seconds */
function timeText(seconds) {
  const thousands = Math.max(0, Math.min(3, Math.ceil(-Math.log10(seconds) / 3)));
  return `${threeDigits(seconds * 1000 ** thousands)} ${["s", "ms", "µs", "ns"][thousands]}`;
}

/** @param {string} status @returns {Tone} */
function statusTone(status) {
  if (status === "pass") return "good";
  if (["fail", "crash", "timeout"].includes(status)) return "bad";
  return ["unchecked", "skipped"].includes(status) ? "caution" : "faint";
}

/** @param {Totals} totals */
const totalsText = (totals) =>
  Object.entries(totals)
    .map(([status, count]) => `${withCommas(count)} ${status}`)
    .join(", ") || "no cases";

/** @param {{totals: Totals, composed: number}} part */
const countsText = ({ totals, composed }) =>
  totalsText(totals) + (composed ? ` (${withCommas(composed)} composed)` : "");

/** @param {string} command */
function replayBox(command) {
  const text = make("pre", "", command);
  const button = make("button", "", "Copy");
  button.addEventListener("click", () => {
    // The clipboard API is absent from pages that a CI server gives over plain HTTP.
    const selection = getSelection();
    if (selection) selection.selectAllChildren(text);
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
  return make("div", "replay", text, button);
}

/**
 * The output as a grid, with the cells that hold a wrong element in red.
 * @param {WrongMap} map
 */
function wrongMapPicture(map) {
  const [rows, columns] = [map.rows, map.columns].map((length) => Math.max(1, Math.min(length, 32)));
  const step = Math.min(16, Math.floor(96 / Math.max(rows, columns)));
  const [height, width] = [rows, columns].map((length) => (length === 1 ? 16 : step));
  const canvas = make("canvas", "");
  canvas.width = columns * width;
  canvas.height = rows * height;
  const context = canvas.getContext("2d");
  const [right, wrong] = [themeColour("line"), themeColour("bad")];
  const gap = step > 4 ? 1 : 0;
  for (let row = 0; context && row < rows; ++row) {
    for (let column = 0; column < columns; ++column) {
      context.fillStyle = (map.cells[row] >>> column) & 1 ? wrong : right;
      context.fillRect(column * width, row * height, width - gap, height - gap);
    }
  }
  return make(
    "figure",
    "map",
    canvas,
    make("figcaption", "", `wrong parts of ${withCommas(map.rows)}\u00a0×\u00a0${withCommas(map.columns)}`),
  );
}
