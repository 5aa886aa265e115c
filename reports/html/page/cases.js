// The rows that the page holds, their options, and their results.

/** @type {Row[]} */
const allRows = JSON.parse(pick("#rows", HTMLScriptElement).text);
allRows.forEach((row, place) => (row.place = place));
const rowsByFunction = groupBy(allRows, (row) => row.function);
const functionsByName = new Map(report.functions.map((summary) => [summary.name, summary]));
const hasBaseline = report.knownFailures > 0 || report.findings.some((finding) => finding.known);

const casesByRow = allRows.map((row) => row.cells.flatMap((cell, backend) => (cell ? [{ row, cell, backend }] : [])));
/** @param {Row} row @returns {Case[]} */
const casesOf = (row) => casesByRow[row.place];
/** @param {Case} one */
const textOf = ({ row, cell }) => cell.text || row.text;
/** @param {string} text */
const withoutFunction = (text) => text.replace(/^--function /, "");
/** @param {string} word */
const unquoted = (word) => word.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, "$1$2$3");

/**
 * The options that a case sets.
 * @param {Case} one
 */
function setOptions(one) {
  if (one.options) return one.options;
  /** @type {Map<string, string>} */
  const options = (one.options = new Map());
  const words = shellWords(textOf(one));
  for (let i = 0; i + 1 < words.length; i += 2) {
    if (words[i] !== "--function") options.set(words[i].slice(2), unquoted(words[i + 1]));
  }
  return options;
}

/**
 * Where the values of the other options are, the first to look in first.
 * @param {Case} one @returns {OptionValues[]}
 */
function unsetOptions({ row, cell, backend }) {
  const summary = functionsByName.get(row.function);
  return [(cell.text ? cell : row).unset || {}, summary ? summary.unset : {}, report.backends[backend].defaults];
}

/** @param {Case} one @param {string} name */
function optionOf(one, name) {
  const set = setOptions(one).get(name);
  if (set !== undefined) return set;
  const values = unsetOptions(one).find((some) => typeof some[name] === "string");
  return values && values[name];
}

/**
 * The options that some of the cases set, and in which they differ.
 * @param {Case[]} cases
 */
function variedOptions(cases) {
  /** @type {Set<string>} */
  const names = new Set();
  for (const one of cases) for (const name of setOptions(one).keys()) names.add(name);
  // A backend may lack an option that another has, which varies nothing.
  const byBackend = [...groupBy(cases, (one) => one.backend).values()];
  return [...names].filter((name) =>
    byBackend.some((own) => own.some((one) => optionOf(one, name) !== optionOf(own[0], name))),
  );
}

/** @type {Map<string, Map<string, string[]>>} */
const functionOptions = new Map();
/**
 * The options that a function's cases vary, whatever the filters, with their values in order.
 * @param {string} name
 */
function optionsOfFunction(name) {
  let options = functionOptions.get(name);
  if (options) return options;
  const cases = (rowsByFunction.get(name) || []).flatMap(casesOf);
  options = new Map(variedOptions(cases).map((option) => [option, valuesOf(cases, option)]));
  functionOptions.set(name, options);
  return options;
}

/** @param {Case[]} cases @param {string} name */
const valuesOf = (cases, name) =>
  distinct(cases.map((one) => optionOf(one, name)))
    .flatMap((value) => (value === undefined ? [] : [value]))
    .sort(compareTexts);

/** @param {Case} one @param {string[]} names */
const optionsText = (one, names) =>
  names
    .filter((name) => optionOf(one, name) !== undefined)
    .map((name) => `${name} ${optionOf(one, name)}`)
    .join(", ");

/** @param {Case} one */
const findingsOf = ({ row, backend }) => (row.findings && row.findings[backend]) || [];
/** @param {Case} one */
const isKnownFailure = (one) => findingsOf(one).length > 0 && findingsOf(one).every((i) => report.findings[i].known);

/**
 * The ratio of a time that counts as slower than the reference's, or else 0.
 * @param {Case} one
 */
const slowdownOf = ({ cell }) => (cell.speed && cell.speed[1] === "slower" ? cell.speed[0] : 0);
/** @param {Case} one */
const isTooSlow = (one) => report.allowedRatio !== null && slowdownOf(one) > report.allowedRatio;

/**
 * The words by which the Result filter finds a case.
 * @param {Case} one
 */
function resultsOf(one) {
  const { row, cell } = one;
  const novelty = hasBaseline && isFailure(cell.status) && (isKnownFailure(one) ? "known failure" : "new failure");
  return [
    cell.status,
    novelty || "",
    row.answers || "",
    cell.speed ? cell.speed[1] : "",
    isTooSlow(one) ? "slower than allowed" : "",
    cell.composed ? "composed" : "",
  ].filter(Boolean);
}

/** @param {Row} row */
function isNewlyWrong(row) {
  const wrong = casesOf(row).filter(({ cell }) => cell.wrong);
  return wrong.length ? !wrong.every(isKnownFailure) : row.answers === "differ";
}
