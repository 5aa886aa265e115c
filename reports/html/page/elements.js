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

/** @param {number} index */
function colourDot(index) {
  const dot = make("span", "dot");
  dot.style.background = seriesColour(index);
  return dot;
}

/** @param {number} backend */
const backendName = (backend) => make("b", "backend", colourDot(backend), report.backends[backend].label);

/**
 * Its content is made when it is first opened.
 * @param {string} title @param {() => HTMLElement[]} makeContent
 */
function folded(title, makeContent) {
  const details = make("details", "", make("summary", "faint", title));
  details.addEventListener("toggle", () => details.append(...makeContent()), { once: true });
  return details;
}

/**
 * Fills a list. The chosen value is always among the choices, so that the list shows what is applied.
 * @param {HTMLSelectElement} select @param {[value: string, text: string][]} choices @param {string} chosen
 */
function setChoices(select, choices, chosen) {
  const all = choices.some(([value]) => value === chosen) ? choices : [...choices, [chosen, chosen]];
  select.replaceChildren(...all.map(([value, text]) => new Option(text, value)));
  select.value = chosen;
}

/** @param {string[]} values @returns {[string, string][]} */
const plainChoices = (values) => values.map((value) => [value, value]);

/**
 * @template Item, Key
 * @param {Item[]} items @param {(item: Item) => Key} keyOf
 */
function groupBy(items, keyOf) {
  /** @type {Map<Key, Item[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** @template Item @param {Item[]} items */
const distinct = (items) => [...new Set(items)];

/**
 * "a, b and c", or "a, b and 7 more".
 * @param {string[]} items
 */
function proseList(items, most = 8) {
  const shown =
    items.length > most ? [...items.slice(0, most - 1), `${withCommas(items.length - most + 1)} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown[shown.length - 1]}` : shown.join("");
}

/** @param {string} status */
const isFailure = (status) => ["fail", "crash", "timeout"].includes(status);

/** @param {Totals} totals */
const failuresIn = (totals) => sum(Object.keys(totals).map((status) => (isFailure(status) ? totals[status] : 0)));

/** @param {string} status @returns {Tone} */
function statusTone(status) {
  if (status === "pass") return "good";
  if (isFailure(status)) return "bad";
  return ["unchecked", "skipped"].includes(status) ? "caution" : "faint";
}

/** @param {Totals} totals */
const totalsText = (totals) =>
  Object.entries(totals)
    .map(([status, count]) => `${withCommas(count)} ${status}`)
    .join(", ") || "no cases";

/** @param {{totals: Totals, composed?: number}} part */
const countsText = ({ totals, composed }) =>
  totalsText(totals) + (composed ? ` (${withCommas(composed)} composed)` : "");

/**
 * Splits a line as a shell would, and leaves the quotes in.
 * @param {string} line
 */
const shellWords = (line) => line.match(/(?:'[^']*'|"[^"]*"|\\.|\S)+/g) || [];

/**
 * The words of a command, which wrap only between one flag with its value and the next.
 * @param {string} line
 */
function flagSpans(line) {
  /** @type {string[][]} */
  const flags = [];
  for (const word of shellWords(line)) {
    if (flags.length && !/^--?[a-z]/i.test(word)) flags[flags.length - 1].push(word);
    else flags.push([word]);
  }
  return flags.flatMap((words, i) => [i ? " " : "", make("span", "flag", words.join(" "))]);
}

/** @param {string} command */
function replayBox(command) {
  const text = make("pre", "", ...flagSpans(command));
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
