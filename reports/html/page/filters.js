// The filters, which choose the cases of both the plot and the table.

const filterKeys = ["function", "backend", "result", "finding", "words"];
/** @type {Row[]} */
let matchingRows = [];

/** @typedef {{text: string, name?: string, relation?: string, value?: string}} Term */

/**
 * "--M 16", "--M=16", "M=16" and "M>=16" are about one option. Any other word matches anywhere.
 * @param {string} typed @returns {Term[]}
 */
function searchTerms(typed) {
  const words = shellWords(typed.replace(/\s*([<>!]?=|[<>])\s*(?=(?:[^']*'[^']*')*[^']*$)/g, "$1"));
  const terms = [];
  for (let i = 0; i < words.length; ++i) {
    const text = words[i];
    const [, name, relation, value] = /^(?:--)?(\w+)([<>!]?=|[<>])(.+)$/.exec(text) || [];
    const hasValue = /^--\w+$/.test(text) && i + 1 < words.length && !words[i + 1].startsWith("--");
    if (name) terms.push({ text, name, relation, value: unquoted(value) });
    else if (!hasValue) terms.push({ text });
    else terms.push({ text: `${text} ${words[++i]}`, name: text.slice(2), relation: "=", value: unquoted(words[i]) });
  }
  return terms;
}

/**
 * The value of the option that a user means by this name, whatever the case of its letters.
 * @param {Case} one @param {string} name
 */
function typedOptionOf(one, name) {
  const exact = name === "function" ? one.row.function : optionOf(one, name);
  if (exact !== undefined) return exact;
  const names = [...setOptions(one).keys(), ...unsetOptions(one).flatMap(Object.keys)];
  const meant = names.find((other) => other.toLowerCase() === name.toLowerCase());
  return meant && optionOf(one, meant);
}

/** @param {Case} one @param {Term} term */
function meetsTerm(one, { text, name, relation, value = "" }) {
  const actual = name && typedOptionOf(one, name);
  if (actual === undefined) {
    const whole = `${textOf(one)} ${one.cell.reason || ""} `.toLowerCase();
    return whole.includes(unquoted(text).toLowerCase() + (name ? " " : ""));
  }
  /** @param {string} other */
  const order = (other) => compareTexts(actual.toLowerCase(), other.toLowerCase());
  if (relation === "=" || relation === "!=") {
    // An option that holds a list of its own, such as a tensor's extents, matches only as a whole.
    const isListed = order(value) === 0 || value.split(",").some((item) => order(item) === 0);
    return isListed === (relation === "=");
  }
  return String(relation).includes(["<", "=", ">"][Math.sign(order(value)) + 1]);
}

/** @param {Case} one */
const isOfChosenBackend = ({ backend }) => ["", report.backends[backend].label].includes(viewed("backend"));

function filterRows() {
  const [name, result, finding] = ["function", "result", "finding"].map(viewed);
  const terms = searchTerms(viewed("words"));
  /** @param {Case} one */
  const matches = (one) =>
    isOfChosenBackend(one) &&
    (!result || resultsOf(one).includes(result)) &&
    (!finding || findingsOf(one).includes(Number(finding) - 1)) &&
    terms.every((term) => meetsTerm(one, term));
  matchingRows = (name ? rowsByFunction.get(name) || [] : allRows).filter((row) => casesOf(row).some(matches));
}

/**
 * The words, with this value in place of what they say of the option.
 * @param {string} name @param {string} value Empty for any.
 */
function wordsWith(name, value) {
  const others = searchTerms(viewed("words")).filter((term) => term.name !== name);
  const quoted = /^[\w.,:+/-]+$/.test(value) ? value : `'${value.replace(/'/g, "'\\''")}'`;
  return [...others.map((term) => term.text), ...(value ? [`--${name} ${quoted}`] : [])].join(" ");
}

/**
 * The changes that leave just these filters.
 * @param {Record<string, string>} filters
 */
const onlyFilters = (filters) => ({
  ...Object.fromEntries([...filterKeys, "open", "rows", "plot"].map((key) => [key, ""])),
  ...filters,
});
/** @param {Record<string, string>} filters */
const showCases = (filters) => goTo("cases", onlyFilters(filters));
/** @param {string} name */
const showPlot = (name) => goTo("plot", onlyFilters({ function: name }));

/** The section that the reader sees below the filters. */
const sectionInSight = () =>
  pick("#cases", HTMLElement).getBoundingClientRect().top < innerHeight / 2 ? "cases" : "plot";

/**
 * The plot above the table changes its height with the filters, so the section in sight is held in place.
 * @param {Record<string, string>} changes
 */
function changeFilters(changes, isTyped = false) {
  const section = pick(`#${sectionInSight()}`, HTMLElement);
  const before = section.getBoundingClientRect().top;
  changeView({ ...changes, open: "", rows: "", at: section.id }, isTyped);
  scrollBy(0, section.getBoundingClientRect().top - before);
}

function renderFilters() {
  const results = new Set(Object.keys(report.totals));
  for (const row of allRows) for (const result of casesOf(row).flatMap(resultsOf)) results.add(result);
  /** @type {Record<string, [string, string][]>} */
  const lists = {
    function: plainChoices(report.functions.map(({ name }) => name).sort(compareTexts)),
    backend: plainChoices(report.backends.map(({ label }) => label)),
    result: plainChoices([...results]),
    finding: report.findings.map(({ headline }, i) => [String(i + 1), headline]),
  };
  for (const [key, choices] of Object.entries(lists)) {
    const select = pick(`#case-${key}`, HTMLSelectElement);
    select.addEventListener("change", () => changeFilters({ [key]: select.value }));
    drawsWith([key], () => {
      setChoices(select, [["", "all"], ...choices], viewed(key));
      if (select.parentElement) select.parentElement.hidden = !choices.length && !viewed(key);
    });
  }
  const words = pick("#case-words", HTMLInputElement);
  // With many rows, filtering takes long enough to hold up typing.
  const [manyRows, pauseMilliseconds] = [5000, 250];
  const applyWords = () => changeFilters({ words: words.value }, true);
  let timer = 0;
  words.addEventListener("input", () => {
    clearTimeout(timer);
    if (allRows.length > manyRows) timer = setTimeout(applyWords, pauseMilliseconds);
    else applyWords();
  });
  drawsWith(["words"], () => (words.value = viewed("words")));
  pick("#case-clear", HTMLElement).addEventListener("click", () => changeFilters(onlyFilters({})));
  drawsWith(filterKeys, filterRows);
}
