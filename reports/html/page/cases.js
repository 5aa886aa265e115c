// The table of cases and its filters. Only the rows on show are in the document.

const rowsAtOnce = 50;
const caseFilters = {
  name: pick("#case-function", HTMLSelectElement),
  backend: pick("#case-backend", HTMLSelectElement),
  result: pick("#case-result", HTMLSelectElement),
  words: pick("#case-words", HTMLInputElement),
};
/** @type {CaseRow[]} */
let matchingRows = [];
let shownRows = 0;

/**
 * The words by which the Result filter finds a cell.
 * @param {CaseRow} row @param {CaseCell} cell
 */
const resultsOf = (row, cell) => [
  cell.status,
  row.answers,
  cell.speed ? cell.speed[1] : "",
  cell.composed ? "composed" : "",
];

/** @param {CaseRow} row */
const isWrongRow = (row) => row.answers === "differ" || row.cells.some((cell) => cell && cell.wrong);

/** @param {[number, string]} speed */
function speedNote([ratio, pace]) {
  if (pace === "within noise") return make("small", "faint", pace);
  if (pace !== "faster" && pace !== "slower") return null;
  return make("small", pace === "faster" ? "good" : "caution", `${threeDigits(Math.max(ratio, 1 / ratio))}× ${pace}`);
}

/** @param {CaseCell} cell */
function statusTag(cell) {
  const isOutvoted = cell.wrong && statusTone(cell.status) !== "bad";
  const tone = cell.wrong ? "bad" : statusTone(cell.status);
  return make("span", `tag ${tone}`, cell.status, isOutvoted && ", wrong", cell.composed && ", composed");
}

/** @param {CaseCell} cell */
const timeNote = (cell) => (cell.seconds ? timeText(cell.seconds) + (cell.modelled ? " modelled" : "") : "");

/** @param {CaseRow} row @param {CaseCell} cell @param {number} backend */
function caseDetail(row, cell, backend) {
  const { metrics, replay } = report.backends[backend];
  const figures = [
    timeNote(cell),
    cell.spread !== undefined && `spread ${threeDigits(100 * cell.spread)}%`,
    cell.first && `first call ${timeText(cell.first)}`,
    cell.speed && `${threeDigits(cell.speed[0])}× the reference's time (${cell.speed[1]})`,
    cell.error !== undefined && `error ${cell.error === null ? "not finite" : `${threeDigits(cell.error)}× the bound`}`,
    cell.trait,
    cell.composed,
  ];
  const values = (cell.metrics || []).flatMap((value, i) => (value === null ? [] : [`${metrics[i]} ${value}`]));
  return make(
    "div",
    "detail",
    make(
      "div",
      "",
      make(
        "p",
        "",
        statusTag(cell),
        backendName(backend),
        " ",
        make("span", "faint", figures.filter(Boolean).join(" · ")),
      ),
      cell.reason && make("pre", "", cell.reason),
      cell.printed && make("pre", "faint", cell.printed),
      values.length > 0 && make("pre", "metrics faint", values.join("\n")),
      replayBox(`${replay} ${cell.text || row.text}`),
    ),
    cell.map && wrongMapPicture(cell.map),
  );
}

/** @param {CaseRow} row */
function caseLine(row) {
  /** @type {HTMLElement | undefined} */
  let details;
  const line = make("tr", "case");
  const toggle = () => {
    if (details) return void (details.hidden = !details.hidden);
    const holder = make("td", "", ...row.cells.map((cell, backend) => cell && caseDetail(row, cell, backend)));
    holder.colSpan = row.cells.length + 1;
    line.after((details = make("tr", "details", holder)));
  };
  line.append(
    make(
      "td",
      "",
      linkButton(toggle, make("code", isWrongRow(row) ? "bad" : "", row.text.replace(/^--function /, ""))),
    ),
    ...row.cells.map((cell) =>
      cell
        ? make("td", "", statusTag(cell), make("small", "", timeNote(cell)), cell.speed && speedNote(cell.speed))
        : make("td", "faint", "–"),
    ),
  );
  return line;
}

function showMoreRows() {
  pick("#case-table tbody", HTMLElement).append(
    ...matchingRows.slice(shownRows, (shownRows += rowsAtOnce)).map(caseLine),
  );
  pick("#case-more", HTMLElement).hidden = shownRows >= matchingRows.length;
}

/**
 * "--M 16" matches that option and value alone; any other word matches anywhere.
 * @param {string} typed
 */
function searchTerms(typed) {
  return (typed.toLowerCase().match(/--\S+\s+(?!--)\S+|\S+/g) || []).map((term) =>
    /\s/.test(term) ? `${term.replace(/\s+/, " ")} ` : term,
  );
}

function filterCases() {
  const { name, backend, result, words } = caseFilters;
  const [wantedName, wantedBackend, wantedResult] = [name.value, backend.value, result.value];
  const terms = searchTerms(words.value);
  const matching = caseRows.filter(
    (row) =>
      (!wantedName || row.function === wantedName) &&
      row.cells.some((cell, index) => {
        if (!cell || (wantedBackend && index !== Number(wantedBackend))) return false;
        if (wantedResult && !resultsOf(row, cell).includes(wantedResult)) return false;
        const text = terms.length ? `${cell.text || row.text} ${cell.reason || ""} `.toLowerCase() : "";
        return terms.every((term) => text.includes(term));
      }),
  );
  matchingRows = [...matching.filter(isWrongRow), ...matching.filter((row) => !isWrongRow(row))];
  const sampled = `, a sample of ${withCommas(report.rowCount)} that favours failures. Totals and plots cover them all`;
  const whole = withCommas(caseRows.length) + (caseRows.length < report.rowCount ? sampled : "");
  pick("#case-count", HTMLElement).textContent = `${withCommas(matching.length)} of ${whole}.`;
  pick("#case-table tbody", HTMLElement).replaceChildren();
  shownRows = 0;
  showMoreRows();
}

/** @param {{name: string, backend: number, result: string}} wanted */
function showCases({ name, backend, result }) {
  caseFilters.name.value = name;
  caseFilters.backend.value = String(backend);
  caseFilters.result.value = result;
  caseFilters.words.value = "";
  filterCases();
  pick("#cases", HTMLElement).scrollIntoView();
}

function renderCases() {
  const results = new Set(Object.keys(report.totals));
  for (const row of caseRows) {
    for (const cell of row.cells) if (cell) resultsOf(row, cell).forEach((result) => results.add(result));
  }
  results.delete("");
  caseFilters.name.append(...report.functions.map(({ name }) => new Option(name, name)));
  caseFilters.backend.append(...report.backends.map(({ label }, index) => new Option(label, String(index))));
  caseFilters.result.append(...[...results].map((result) => new Option(result, result)));
  pick("#case-table", HTMLElement).append(tableHead(["Case"]), make("tbody", ""));
  for (const filter of Object.values(caseFilters))
    filter.addEventListener(filter === caseFilters.words ? "input" : "change", filterCases);
  pick("#case-more", HTMLElement).addEventListener("click", showMoreRows);
  filterCases();
}
