// The table of cases. Only the rows on show are in the document.

const rowsAtOnce = 50;

/**
 * @typedef {object} Column
 * @property {string} key
 * @property {string} title
 * @property {number} [backend]
 * @property {boolean} [isFigure] It sorts from the greatest first.
 * @property {(row: Row) => string | number | undefined} valueOf
 * @property {(row: Row) => HTMLElement} cellOf
 */

/** @param {Row} row @param {number} backend */
const caseIn = (row, backend) => casesOf(row).find((one) => one.backend === backend);

/** @param {Case} one */
function statusTag(one) {
  const { cell } = one;
  const isKnown = isKnownFailure(one);
  const tone = isKnown ? "caution" : cell.wrong ? "bad" : statusTone(cell.status);
  const novelty = hasBaseline && isFailure(cell.status) && (isKnown ? ", known" : ", new");
  const isOutvoted = cell.wrong && !isFailure(cell.status);
  return make("span", `tag ${tone}`, cell.status, novelty, isOutvoted && ", wrong", cell.composed && ", composed");
}

/** @param {Case} one */
function caseDetail(one) {
  const { cell, backend } = one;
  const { metrics, replay } = report.backends[backend];
  const figures = [
    cell.seconds && timeText(cell.seconds) + (cell.modelled ? " modelled" : ""),
    cell.gflops && `${threeDigits(cell.gflops)} GFLOP/s`,
    cell.gbps && `${threeDigits(cell.gbps)} GB/s`,
    cell.spread !== undefined && `spread ${threeDigits(100 * cell.spread)}%`,
    cell.first && `first call ${timeText(cell.first)}`,
    cell.speed && `${ratioText(cell.speed[0])} the reference's time (${cell.speed[1]})`,
    cell.error !== undefined && `error ${cell.error === null ? "not finite" : `${ratioText(cell.error)} the bound`}`,
    cell.trait,
    cell.composed,
  ];
  const values = (cell.metrics || []).flatMap((value, i) =>
    value === null ? [] : [`${metrics[i]} ${withCommas(value)}`],
  );
  const findings = findingsOf(one);
  const words = make(
    "div",
    "",
    make(
      "p",
      "",
      statusTag(one),
      backendName(backend),
      " ",
      make("span", "faint", figures.filter(Boolean).join(" · ")),
    ),
    findings.length === 1 && make("p", "faint", `Finding: ${report.findings[findings[0]].headline}`),
    cell.reason && make("pre", "", cell.reason),
    cell.printed && make("pre", "faint", cell.printed),
    values.length > 0 && make("pre", "metrics faint", values.join("\n")),
    replayBox(`${replay} ${textOf(one)}`),
  );
  return make("div", "detail", words, cell.map && wrongMapPicture(cell.map));
}

/** @param {Case} one @param {Quantity} quantity */
function figureCell(one, quantity) {
  const { cell } = one;
  const value = quantity.of(one);
  if (value === undefined || (!Number.isFinite(value) && cell.error !== null)) return make("td", "");
  if (quantity.key !== "ratio" || !cell.speed) return make("td", "number", quantity.text(value));
  const pace = cell.speed[1];
  const tone = isTooSlow(one) ? "bad" : pace === "slower" ? "caution" : pace === "faster" ? "good" : "faint";
  const text = tone === "faint" ? `${ratioText(value)} (${pace})` : `${ratioText(Math.max(value, 1 / value))} ${pace}`;
  return make("td", `number ${tone}`, text);
}

/**
 * A column for each option that varies, if they are few and of one function. Otherwise one for the whole case.
 * @param {Case[]} cases @returns {Column[]}
 */
function namingColumns(cases) {
  const mostOptions = 10;
  const isOneFunction = cases.every(({ row }) => row.function === cases[0].row.function);
  const names = isOneFunction && cases.length ? [...optionsOfFunction(cases[0].row.function).keys()] : [];
  const hasOptions = names.length > 0 && names.length <= mostOptions;
  /** @param {Row} row */
  const textIn = (row) => (hasOptions ? row.function : withoutFunction(row.text));
  /** @param {Row} row */
  const cellOf = (row) => {
    const button = make("button", "link", make("code", isNewlyWrong(row) ? "bad" : "", ...flagSpans(textIn(row))));
    return make("td", hasOptions ? "" : "text", Object.assign(button, { id: `row-${row.place}` }));
  };
  const optionColumns = (hasOptions ? names : []).map((name) => {
    /** @param {Row} row */
    const valueOf = (row) => optionOf(casesOf(row).find(({ cell }) => !cell.text) || casesOf(row)[0], name);
    return { key: `--${name}`, title: name, valueOf, cellOf: (/** @type {Row} */ row) => make("td", "", valueOf(row)) };
  });
  return [{ key: "case", title: hasOptions ? "Function" : "Case", valueOf: textIn, cellOf }, ...optionColumns];
}

/** @param {Case[]} cases Of one backend. @returns {Column[]} */
function backendColumns(cases) {
  const { backend } = cases[0];
  const name = report.backends[backend].label;
  const keys = ["time", "ratio", report.backends.length <= 2 && "error", shownPlot && shownPlot.y.key];
  const isModelled = cases.some(({ cell }) => cell.modelled);
  /** @param {Quantity} quantity */
  const isShown = ({ key }) =>
    viewed("sort") === `${name}:${key}` ||
    (keys.includes(key) && (key !== "error" || cases.some(({ cell }) => cell.error !== undefined)));
  /** @template Value @param {(one: Case) => Value} of @param {() => Value} otherwise */
  const ifRun = (of, otherwise) => (/** @type {Row} */ row) => {
    const one = caseIn(row, backend);
    return one ? of(one) : otherwise();
  };
  /** @type {Column} */
  const result = {
    key: `${name}:result`,
    title: "result",
    backend,
    valueOf: ifRun(
      /** @returns {string | undefined} */ (one) => statusTag(one).textContent || "",
      () => undefined,
    ),
    cellOf: ifRun(
      (one) => make("td", "first", statusTag(one)),
      () => make("td", "first faint", "–"),
    ),
  };
  const figures = quantitiesOf(cases)
    .filter(isShown)
    .map((quantity) => ({
      key: `${name}:${quantity.key}`,
      title: quantity.key === "time" && isModelled ? "modelled time" : quantity.title,
      backend,
      isFigure: true,
      valueOf: ifRun(quantity.of, () => undefined),
      cellOf: ifRun(
        (one) => figureCell(one, quantity),
        () => make("td", ""),
      ),
    }));
  return [result, ...figures];
}

/**
 * New failures, then the worst slowdowns, then known failures, and the rest in the order of the walk.
 * @param {Row[]} rows
 */
function worstFirst(rows) {
  const ranked = rows.map((row) => {
    const cases = casesOf(row).filter(isOfChosenBackend);
    const slowdown = greatest(cases.map(slowdownOf));
    const finding = least([report.findings.length, ...cases.flatMap(findingsOf)]);
    const rank = [isNewlyWrong(row), slowdown > 0, cases.some(({ cell }) => cell.wrong), true].indexOf(true);
    return { row, rank, finding: rank === 1 ? 0 : finding, slowdown };
  });
  ranked.sort((a, b) => a.rank - b.rank || a.finding - b.finding || b.slowdown - a.slowdown);
  return ranked.map(({ row }) => row);
}

/**
 * Rows without a value come last in either direction.
 * @param {Row[]} rows @param {Column} column
 */
function sortedBy(rows, column) {
  const sign = viewed("order") === "down" ? -1 : 1;
  const keyed = rows.map((row) => ({ row, value: column.valueOf(row) }));
  keyed.sort(({ value: a }, { value: b }) => {
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    return sign * (typeof a === "string" ? compareTexts(a, String(b)) : Number(a > b) - Number(a < b));
  });
  return keyed.map(({ row }) => row);
}

/**
 * A click sorts, a second one reverses, and a third goes back to the worst first.
 * @param {Column} column
 */
function sortingHeading(column) {
  const [first, second] = column.isFigure ? ["down", "up"] : ["up", "down"];
  const order = viewed("sort") === column.key ? viewed("order") || "up" : "";
  const next = !order ? first : order === first ? second : "";
  const sort = () => changeView({ sort: next && column.key, order: next, at: "cases" });
  const button = linkButton(sort, column.title, order && (order === "up" ? " ▲" : " ▼"));
  const classes = column.isFigure ? "number" : column.backend === undefined ? "" : "first";
  const heading = make("th", classes, Object.assign(button, { id: `sort-${column.key}` }));
  if (order) heading.setAttribute("aria-sort", order === "up" ? "ascending" : "descending");
  return heading;
}

/** @param {Column[]} columns */
function tableHead(columns) {
  const groups = [...groupBy(columns, (column) => column.backend)].map(([backend, own]) => {
    const heading = backend === undefined ? make("th", "") : make("th", "first", backendName(backend));
    return Object.assign(heading, { colSpan: own.length });
  });
  return make("thead", "", make("tr", "", ...groups), make("tr", "", ...columns.map(sortingHeading)));
}

/** @param {Row} row @param {Column[]} columns @param {string[]} opened The places of the opened rows. */
function caseLines(row, columns, opened) {
  const place = String(row.place);
  const line = make("tr", "case", ...columns.map((column) => column.cellOf(row)));
  const toggled = opened.includes(place) ? opened.filter((other) => other !== place) : [...opened, place];
  line.addEventListener("click", () => changeView({ open: toggled.join(" "), at: "cases" }));
  if (!opened.includes(place)) return [line];
  const holder = make("td", "", make("div", "", ...casesOf(row).map(caseDetail)));
  return [line, make("tr", "details", Object.assign(holder, { colSpan: columns.length }))];
}

function countText() {
  const total = sum(report.functions.map(({ rows }) => rows));
  const sample =
    allRows.length < total ? `, a sample of ${withCommas(total)} that keeps the extremes and favours failures` : "";
  const isUnsure = viewed("finding") && matchingRows.flatMap(casesOf).some((one) => findingsOf(one).length > 1);
  const doubt = isUnsure ? " The results do not list this finding's cases, so some of these belong to others." : "";
  return `${withCommas(matchingRows.length)} of ${withCommas(allRows.length)}${sample}.${doubt}`;
}

function renderTable() {
  /** @type {Column[]} */
  let columns = [];
  /** @type {Row[]} */
  let rows = [];
  const arrangingKeys = [...filterKeys, "plot", "y", "sort", "order"];
  drawsWith(arrangingKeys, () => {
    const cases = matchingRows.flatMap(casesOf);
    const byBackend = [...groupBy(cases, (one) => one.backend).values()].sort((a, b) => a[0].backend - b[0].backend);
    columns = [...namingColumns(cases), ...byBackend.flatMap(backendColumns)];
    const sorting = columns.find(({ key }) => key === viewed("sort"));
    rows = sorting ? sortedBy(matchingRows, sorting) : worstFirst(matchingRows);
    pick("#case-count", HTMLElement).textContent = countText();
  });
  const count = () => Math.max(rowsAtOnce, Number(viewed("rows")) || 0);
  drawsWith([...arrangingKeys, "open", "rows"], () => {
    const opened = viewed("open").split(" ").filter(Boolean);
    // A case that was opened from the plot may lie beyond the rows on show.
    const beyond = rows.slice(count()).filter(({ place }) => opened.includes(String(place)));
    const body = make("tbody", "");
    for (const row of [...beyond, ...rows.slice(0, count())]) body.append(...caseLines(row, columns, opened));
    pick("#case-table", HTMLElement).replaceChildren(tableHead(columns), body);
    pick("#case-more", HTMLElement).hidden = count() >= rows.length;
  });
  pick("#case-more", HTMLElement).addEventListener("click", () =>
    changeView({ rows: String(2 * count()), at: "cases" }),
  );
}
