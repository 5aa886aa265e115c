// The matrix of functions by backends, with the worst first. Only the rows on show are in the document.

const functionsAtOnce = 25;
const unreachedFunctions = report.backends.map(({ unreached }) => new Set(unreached));

/** @param {FunctionSummary} summary @param {number} backend */
function newFailuresOf(summary, backend) {
  const { totals, wrong = 0 } = summary.cells[backend];
  return failuresIn(totals) ? Math.max(0, failuresIn(totals) - knownFailuresOf(summary.name, backend)) : wrong;
}

/** @param {MatrixCell} cell */
const isRegression = ({ paces }) => Boolean(paces && paces.isRegression);

/** @param {MatrixCell} cell */
function speedSpan({ speed, paces }) {
  if (!paces || !paces.isRegression) return speed && make("span", speed.tone, speed.text.replace(/(\d)x\b/, "$1×"));
  const count = `${withCommas(paces.overLimit)} of ${counted(paces.ranked, "case")}`;
  return make(
    "span",
    "bad",
    `${count} slower than allowed`,
    paces.worst > 0 && `, the worst ${ratioText(paces.worst)}`,
  );
}

/** @param {FunctionSummary} summary @param {number} backend @returns {Tone} */
function cellTone(summary, backend) {
  const cell = summary.cells[backend];
  if (newFailuresOf(summary, backend) || isRegression(cell)) return "bad";
  const tones = Object.keys(cell.totals).map(statusTone);
  return tones.includes("bad") || tones.includes("caution") ? "caution" : tones.includes("good") ? "good" : "faint";
}

/** @param {FunctionSummary} summary @param {number} backend */
function matrixCell(summary, backend) {
  const cell = summary.cells[backend];
  if (unreachedFunctions[backend].has(summary.name)) return make("td", "cell bad", "never ran");
  if (!Object.keys(cell.totals).length) return make("td", "faint", "–");
  const error = cell.error ? `worst error of a pass: ${Number(cell.error.toPrecision(2))}` : "";
  const notes = make("small", "plain", speedSpan(cell), cell.speed && error && " · ", error);
  const outvoted = cell.wrong && !failuresIn(cell.totals) ? `; ${withCommas(cell.wrong)} wrong` : "";
  const text = countsText(cell) + noveltyText(cell.totals, knownFailuresOf(summary.name, backend)) + outvoted;
  const show = () => showCases({ function: summary.name, backend: report.backends[backend].label });
  const element = make("td", `cell ${cellTone(summary, backend)}`, linkButton(show, make("span", "", text), notes));
  if (cell.paces) {
    const { faster, slower, ranked } = cell.paces;
    element.title = `faster in ${withCommas(faster)} and slower in ${withCommas(slower)} of ${counted(ranked, "case")}`;
  }
  return element;
}

/** @param {FunctionSummary} summary */
const hasOnlyKnownFailures = (summary) =>
  summary.cells.some(({ totals }) => failuresIn(totals)) && summary.cells.every((_, i) => !newFailuresOf(summary, i));

/** @param {FunctionSummary} summary */
function answersCell(summary) {
  const { text, tone } = summary.answers || { text: "", tone: "faint" };
  return make("td", tone === "bad" && hasOnlyKnownFailures(summary) && !/lost/.test(text) ? "caution" : tone, text);
}

/** New failures, regressions from the worst, known failures, the rest, and then those that never ran. */
function functionsWorstFirst() {
  const absent = distinct(report.backends.flatMap(({ unreached }) => unreached || []))
    .filter((name) => !functionsByName.has(name))
    .map((name) => ({ name, rows: 0, unset: {}, cells: report.backends.map(() => ({ totals: {} })) }));
  /** @param {FunctionSummary} summary */
  const ranked = (summary) => {
    const isBad = summary.cells.some((_, i) => newFailuresOf(summary, i)) || answersCell(summary).className === "bad";
    const classes = [isBad, summary.cells.some(isRegression), hasOnlyKnownFailures(summary), summary.rows > 0, true];
    const worst = report.isComparison ? greatest(summary.cells.map(({ paces }) => (paces ? paces.worst : 0))) : 0;
    return { summary, rank: classes.indexOf(true), worst };
  };
  return [...report.functions, ...absent]
    .map(ranked)
    .sort((left, right) => left.rank - right.rank || right.worst - left.worst)
    .map(({ summary }) => summary);
}

/** @param {FunctionSummary[]} functions */
function drawMatrix(functions) {
  const compares = report.backends.length > 1;
  const wanted = viewed("name").trim().toLowerCase();
  const matching = functions.filter(({ name }) => name.toLowerCase().includes(wanted));
  const shown = viewed("functions") === "all" ? matching : matching.slice(0, functionsAtOnce);
  const headings = ["Function", ...(compares ? ["Answers"] : []), ...report.backends.map((_, i) => backendName(i))];
  const lines = shown.map((summary) =>
    make(
      "tr",
      "",
      make("th", "", summary.rows ? linkButton(() => showPlot(summary.name), summary.name) : summary.name),
      compares && answersCell(summary),
      ...report.backends.map((_, backend) => matrixCell(summary, backend)),
    ),
  );
  pick("#matrix", HTMLElement).replaceChildren(
    make("thead", "", make("tr", "", ...headings.map((heading) => make("th", "", heading)))),
    make("tbody", "", ...lines),
  );
  pick("#matrix-name", HTMLInputElement).value = viewed("name");
  pick("#matrix-controls", HTMLElement).hidden = functions.length <= functionsAtOnce && !wanted;
  const more = pick("#matrix-more", HTMLElement);
  more.hidden = shown.length === matching.length;
  more.textContent = `Show all ${withCommas(matching.length)}`;
}

function renderMatrix() {
  const functions = functionsWorstFirst();
  const hasErrors = report.functions.some(({ cells }) => cells.some((cell) => cell.error));
  pick("#matrix-note", HTMLElement).textContent =
    "Choose a name for its plot, or a cell for its cases." + (hasErrors ? " For an error, 1 is the limit." : "");
  const name = pick("#matrix-name", HTMLInputElement);
  name.addEventListener("input", () => changeView({ name: name.value, at: "functions" }, true));
  pick("#matrix-more", HTMLElement).addEventListener("click", () => changeView({ functions: "all", at: "functions" }));
  drawsWith(["name", "functions"], () => drawMatrix(functions));
}
