// The plot's controls, and what it shows until the reader has chosen.

const plotKeys = ["plot", "y", "x", "series", "combine", "xscale", "yscale"];
/** @type {Plot | undefined} */
let shownPlot;

/** The function whose plot says the most: the worst regression, or else one with times, a failure, or errors. */
function firstPlotted(/** @type {Map<string, Row[]>} */ rowsOfFunctions) {
  /** @param {Row[]} rows */
  const interest = (rows) => {
    const cases = rows.flatMap(casesOf);
    const timed = distinct(cases.filter(({ cell }) => cell.seconds).map(({ backend }) => backend)).length;
    const worst = report.isComparison ? greatest(cases.map(slowdownOf)) : 0;
    return [worst, timed, Number(rows.some(isNewlyWrong)), Number(cases.some(({ cell }) => cell.error))];
  };
  const ranked = [...rowsOfFunctions].map(([name, rows]) => ({ name, marks: interest(rows) }));
  ranked.sort((left, right) => left.marks.reduce((sign, mark, i) => sign || right.marks[i] - mark, 0));
  return ranked.length ? ranked[0].name : "";
}

/** @param {Quantity[]} quantities @param {Case[]} cases */
function usualQuantity(quantities, cases) {
  const timed = cases.filter(({ cell }) => cell.seconds);
  const metric = metricQuantities.find(
    (quantity) => timed.length && timed.every((one) => quantity.of(one) !== undefined),
  );
  const keys = [report.allowedRatio === null ? "" : "ratio", "gflops", metric && metric.key, "time", "error"];
  return keys.map((key) => quantities.find((quantity) => quantity.key === key)).find(Boolean) || quantities[0];
}

/**
 * The option with the most values, or the size if that has more.
 * @param {Variable[]} variables @param {Case[]} cases
 */
function usualVariable(variables, cases) {
  /** @param {(one: Case) => string | undefined} valueOf */
  const countOf = (valueOf) => distinct(cases.map(valueOf)).length;
  const manySizes = 8;
  const sizes = countOf(sizeVariable.of);
  /** @param {Variable} variable */
  const merit = (variable) => {
    // A sweep draws other options at random, and may give them more values than it gives the sizes.
    const count = Math.min(countOf(variable.of), sizes >= manySizes ? sizes : Infinity);
    if (count < 2 || variable === backendVariable) return variable === backendVariable ? 1 : 0;
    if (variable === sizeVariable) return 2 * count + 0.5;
    if (!cases.every((one) => isNumber(variable.of(one) || "0"))) return 2 - 1 / count;
    const givesSize = count === sizes && countOf((one) => `${variable.of(one)} ${sizeVariable.of(one)}`) === count;
    return 2 * count + (givesSize ? 1 : 0);
  };
  const merits = variables.map(merit);
  return variables[merits.indexOf(greatest(merits))];
}

/**
 * Whether a series for every combination of these options gives few enough lines to read.
 * @param {Case[]} cases @param {string[]} names
 */
function hasFewCombinations(cases, names) {
  const count = distinct(cases.map((one) => `${one.backend} ${optionsText(one, names)}`)).length;
  const isOneBackend = cases.every((one) => one.backend === cases[0].backend);
  return count <= (isOneBackend ? 36 : 12) && (count <= palette.length || cases.length >= 2 * count);
}

/**
 * Fills a list of the plot, and gives the value that applies: the reader's if it is among the choices.
 * @param {string} key @param {[string, string][]} choices @param {() => string} usual
 */
function plotChoice(key, choices, usual) {
  const chosen = choices.some(([value]) => value === viewed(key)) && viewed(key) ? viewed(key) : usual();
  setChoices(pick(key === "plot" ? "#plot-function" : `#plot-${key}`, HTMLSelectElement), choices, chosen);
  return chosen;
}

/**
 * A list for each option that the function's cases vary, which holds it at one value through the Words filter.
 * @param {string} name
 */
function drawOptionLists(name) {
  const mostValues = 100;
  const terms = searchTerms(viewed("words"));
  const lists = [...optionsOfFunction(name)].flatMap(([option, values]) => {
    if (values.length > mostValues) return [];
    const select = Object.assign(make("select", ""), { id: `option-${option}` });
    const chosen = terms.filter((term) => term.name === option).map((term) => `${term.relation}${term.value}`);
    setChoices(select, [["", "all"], ...plainChoices(values)], chosen.join(" ").replace(/^=/, ""));
    select.addEventListener("change", () => changeFilters({ words: wordsWith(option, select.value), plot: name }));
    return [make("label", "", make("code", "", `--${option}`), select)];
  });
  pick("#plot-options", HTMLElement).replaceChildren(...lists);
}

/** @param {Quantity} y @returns {Plot["guides"]} */
function guidesOf(y) {
  if (y.key === "error") return [{ y: 1, name: "the limit" }];
  const allowed = y.key === "ratio" && report.allowedRatio ? [{ y: report.allowedRatio, name: "allowed" }] : [];
  return ["ratio", "speedup"].includes(y.key) ? [{ y: 1, name: "" }, ...allowed] : [];
}

/** @param {string} name @param {Quantity} y */
function contextNotes(name, y) {
  const summary = functionsByName.get(name);
  if (!summary) return [];
  const held = (rowsByFunction.get(name) || []).length;
  const sample = `a sample of ${withCommas(held)} of the function's ${counted(summary.rows, "case")}`;
  return [
    y.key === "error" ? "An error is given over its bound, so 1 is the limit." : "",
    y.key === "ratio" ? `The ratio is to the time of ${report.backends[summary.reference || 0].label}.` : "",
    held < summary.rows ? `This is ${sample}, which keeps the extremes.` : "",
  ].filter(Boolean);
}

/** @param {string} name @param {Case[]} cases @returns {Plot | undefined} */
function choosePlot(name, cases) {
  const quantities = quantitiesOf(cases);
  if (!quantities.length) return undefined;
  const yKey = plotChoice(
    "y",
    quantities.map(({ key, title }) => [key, title]),
    () => usualQuantity(quantities, cases).key,
  );
  const y = quantities.filter(({ key }) => key === yKey)[0];
  const valued = cases.filter((one) => y.of(one) !== undefined);
  // The choices are the options of all the function's cases, so that a filter does not move the axis.
  const options = [...optionsOfFunction(name).keys()];
  const sized = valued.some(sizeVariable.of) ? [sizeVariable] : [];
  const variables = [...options.map(optionVariable), ...sized, backendVariable];
  const xKey = plotChoice(
    "x",
    plainChoices(variables.map(({ key }) => key)),
    () => usualVariable(variables, valued).key,
  );
  const x = variables.filter(({ key }) => key === xKey)[0];

  const separating = separatingOptions(valued, x);
  const others = options.map((option) => `--${option}`).filter((key) => key !== xKey);
  const seriesKey = plotChoice("series", plainChoices(["backend", ...others, "combination"]), () => {
    if (!separating.length || !hasFewCombinations(valued, separating)) return "backend";
    return separating.length === 1 ? `--${separating[0]}` : "combination";
  });
  const names = seriesKey === "combination" ? separating : seriesKey === "backend" ? [] : [seriesKey.slice(2)];
  const isPositive = y.key === "error" || valued.every((one) => Number(y.of(one)) > 0);
  const ways = Object.keys(combinations).filter((key) => isPositive || key !== "mean");
  /** @type {[string, string][]} */
  const wayChoices = ways.map((key) => [key, combinations[key].text]);
  const combine = plotChoice("combine", [...wayChoices, ["each", "a dot for each"]], () =>
    y.key === "error" ? "each" : ways[0],
  );

  const { series, notes } = seriesOf(cases, x, y, names, combine);
  const varied = variedOptions(valued);
  const fixed = [...setOptions(valued[0]).keys()].filter((option) => !varied.includes(option));
  const isModelled = series.length > 0 && series.every((one) => one.isModelled);
  /** @type {[string, string][]} */
  const scales = [
    ["", "automatic"],
    ["linear", "linear"],
    ["log", "logarithmic"],
  ];
  const [xScale, yScale] = ["xscale", "yscale"].map((key) => plotChoice(key, scales, () => ""));
  const subject = fixed.length ? `${name} (${optionsText(valued[0], fixed)})` : name;
  return {
    title: `${isModelled ? "Modelled " : ""}${y.title} against ${xKey.replace("--", "")}: ${subject}`,
    x,
    y,
    xScale,
    yScale,
    hasLines: combine !== "each",
    series,
    guides: guidesOf(y),
    notes: [...notes, ...contextNotes(name, y)],
  };
}

/** @param {Plot} plot @param {Point} point @param {Series} series */
function tipOf({ x, y }, point, series) {
  const value = Number.isFinite(point.y) ? `${y.title} ${y.text(point.y)}` : "failed";
  const range = point.least < point.most ? `, from ${y.text(point.least)} to ${y.text(point.most)}` : "";
  const cases =
    point.cases.length > 1 ? counted(point.cases.length, "case") + range : withoutFunction(textOf(point.cases[0]));
  return [
    make("b", "", `${value} at ${x.key.replace("--", "")} ${point.x}`),
    make("p", "", series.name),
    make("p", "faint", cases),
  ];
}

function drawPicture() {
  const [picture, tip] = [pick("#picture", HTMLElement), pick("#tip", HTMLElement)];
  const plot = shownPlot;
  tip.hidden = true;
  pick("#picture-controls", HTMLElement).hidden = !plot || !plot.series.length;
  if (!plot || !plot.series.length) return picture.replaceChildren();
  const [text, faint, line, panel, bad] = ["text", "faint", "line", "panel", "bad"].map(themeColour);
  const width = Math.max(560, picture.clientWidth);
  const { svg, places } = drawPlot(plot, width, { text, faint, line, panel, bad }, false);
  /** @param {MouseEvent} event */
  const placeAt = (event) => {
    const box = svg.getBoundingClientRect();
    const [x, y] = [event.clientX - box.left, event.clientY - box.top].map((length) => (length * width) / box.width);
    const distances = places.map((place) => Math.hypot(place.x - x, place.y - y));
    const reach = 20;
    return least(distances) < reach ? places[distances.indexOf(least(distances))] : undefined;
  };
  svg.addEventListener("mouseleave", () => (tip.hidden = true));
  svg.addEventListener("mousemove", (event) => {
    const place = placeAt(event);
    tip.hidden = !place;
    if (!place) return;
    tip.replaceChildren(...tipOf(plot, place.point, place.series));
    tip.style.left = `${Math.max(0, Math.min(place.x + 14, picture.clientWidth - tip.offsetWidth))}px`;
    tip.style.top = `${place.y + 18}px`;
  });
  svg.addEventListener("click", (event) => {
    const place = placeAt(event);
    if (place && place.point.cases.length === 1) goTo("cases", { open: String(place.point.cases[0].row.place) });
  });
  picture.replaceChildren(svg);
}

/** @param {Case[]} cases */
function emptyPlotText(cases) {
  if (!cases.length) return "No case meets the filters.";
  const refused = cases.find(({ cell }) => cell.reason);
  if (refused && cases.every(({ cell }) => cell.reason)) return `No case was run, as in: ${refused.cell.reason}`;
  return "These cases have no time and no rounding error to plot. For those, run with --time or --data real.";
}

function drawPlotSection() {
  const rowsOfFunctions = groupBy(matchingRows, (row) => row.function);
  const names = [...rowsOfFunctions.keys()].sort(compareTexts);
  const name = plotChoice("plot", plainChoices(names), () => firstPlotted(rowsOfFunctions) || viewed("function"));
  const cases = (rowsOfFunctions.get(name) || []).flatMap(casesOf).filter(isOfChosenBackend);
  drawOptionLists(name || viewed("plot"));
  shownPlot = choosePlot(name, cases);
  for (const key of ["y", "x", "series", "combine"]) pick(`#plot-${key}`, HTMLSelectElement).disabled = !shownPlot;
  pick("#figure figcaption", HTMLElement).textContent = shownPlot ? shownPlot.notes.join(" ") : emptyPlotText(cases);
  drawPicture();
  drawBreakdowns(cases);
}

function renderPlot() {
  for (const key of plotKeys) {
    const select = pick(key === "plot" ? "#plot-function" : `#plot-${key}`, HTMLSelectElement);
    // The function is written down too, since the usual one may change with the filters.
    const plot = () => pick("#plot-function", HTMLSelectElement).value;
    select.addEventListener("change", () => changeView({ plot: plot(), [key]: select.value, at: "plot" }));
  }
  pick("#save-svg", HTMLElement).addEventListener("click", () => shownPlot && savePlot(shownPlot, "svg"));
  pick("#save-png", HTMLElement).addEventListener("click", () => shownPlot && savePlot(shownPlot, "png"));
  addEventListener("resize", drawPicture);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawPicture);
  drawsWith([...filterKeys, ...plotKeys], drawPlotSection);
}
