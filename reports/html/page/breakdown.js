// Where a model's time goes. A model names its metrics but not which are totals, so the parts are found by adding up.

/** @typedef {{name: string, seconds: number}} TimePart */

/**
 * The metrics above 0 whose names end in a unit of time.
 * @param {string[]} names @param {Cell} cell
 */
function timeMetrics(names, cell) {
  return (cell.metrics || []).flatMap((value, index) => {
    const match = /^(?!.*_per_[a-z]+$)(.*)_(s|ms|us|ns)$/.exec(names[index]);
    if (!match || !value || value < 0) return [];
    return [{ name: match[1].replace(/_/g, " "), seconds: value / 1000 ** ["s", "ms", "us", "ns"].indexOf(match[2]) }];
  });
}

/**
 * The longest run of metrics that adds up to the total. A subtotal of its neighbours may be stepped over.
 * @param {TimePart[]} times @param {number} total
 */
function partsOf(times, total) {
  const slack = 2e-5; // the page holds six digits
  /** @param {TimePart[]} neighbours @param {number} whole */
  const startsWithSum = (neighbours, whole) => {
    let rest = whole;
    return neighbours.some(({ seconds }) => Math.abs((rest -= seconds)) <= whole * slack);
  };
  const isSubtotal = times.map(
    ({ seconds }, i) =>
      startsWithSum(times.slice(i + 1), seconds) || startsWithSum(times.slice(0, i).reverse(), seconds),
  );
  /** @type {TimePart[]} */
  let best = [];
  let stepsLeft = 100000; // many equal metrics make very many choices
  /** @param {number} next @param {TimePart[]} parts @param {number} rest */
  const extend = (next, parts, rest) => {
    if (Math.abs(rest) <= total * slack && parts.length > best.length) best = parts;
    if (next === times.length || rest <= total * slack || --stepsLeft < 0) return;
    if (isSubtotal[next] && parts.length) extend(next + 1, parts, rest);
    extend(next + 1, [...parts, times[next]], rest - times[next].seconds);
  };
  times.forEach((_, first) => extend(first, [], total));
  return best;
}

/** @param {string} text @param {number} colour @param {number} share */
function partBlock(text, colour, share) {
  const block = Object.assign(make("span", ""), { title: text });
  Object.assign(block.style, { background: seriesColour(colour), width: `${100 * share}%` });
  return block;
}

/** @param {Case[]} cases Of one backend, with modelled times. */
function breakdownOf(cases) {
  const mostBars = 10;
  const { label: backend, metrics } = report.backends[cases[0].backend];
  /** @param {Case} one */
  const totalOf = ({ cell }) => Number(cell.seconds);
  const unlike = [...groupBy(cases, totalOf).values()].map(([one]) => one).sort((a, b) => totalOf(a) - totalOf(b));
  const count = Math.min(mostBars, unlike.length);
  const shown = Array.from(
    { length: count },
    (_, i) => unlike[Math.round((i * (unlike.length - 1)) / Math.max(1, count - 1))],
  );
  const times = shown.map(({ cell }) => timeMetrics(metrics, cell));
  const found = shown.map((one, i) => partsOf(times[i], totalOf(one)));
  const isStacked = found.every((parts) => parts.length);
  const bars = isStacked ? found : times;
  const names = distinct(bars.flat().map((part) => part.name));
  if (!names.length) return [];

  const varied = variedOptions(cases);
  const lines = shown.flatMap((one, i) => {
    const whole = isStacked ? totalOf(one) : greatest(bars[i].map((part) => part.seconds));
    const blocks = bars[i].map(({ name, seconds }) => {
      const text = `${name}: ${timeText(seconds)} (${threeDigits((100 * seconds) / totalOf(one))}%)`;
      return partBlock(text, names.indexOf(name), seconds / whole);
    });
    return [
      make("span", "name", optionsText(one, varied).replace(/(?<!,) /g, "\u00a0") || withoutFunction(textOf(one))),
      make("b", "", timeText(totalOf(one))),
      make("div", isStacked ? "parts" : "parts apart", ...blocks),
    ];
  });
  const legend = names.map((name, colour) => make("span", "", colourDot(colour), name));
  const caption = `${count} of ${counted(cases.length, "case")}, from the quickest to the slowest.`;
  const apart = !isStacked && " The model's times do not add up to its total, so they stand side by side.";
  return [
    make(
      "details",
      "panel",
      make("summary", "", make("b", "", `Where the modelled time of ${backend} goes`)),
      make("p", "legend", ...legend),
      make("div", "breakdown", ...lines),
      make("figcaption", "", caption, apart),
    ),
  ];
}

/** @param {Case[]} cases */
function drawBreakdowns(cases) {
  const modelled = cases.filter(({ cell }) => cell.modelled && cell.metrics);
  const figures = [...groupBy(modelled, (one) => one.backend).values()].flatMap(breakdownOf);
  if (figures.length) figures[0].open = true;
  pick("#breakdowns", HTMLElement).replaceChildren(...figures);
}
