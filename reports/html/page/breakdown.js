// Where a model's time goes. A model names its metrics but not which are totals, so the parts are found by adding up.

/** @typedef {{name: string, seconds: number}} TimePart */

/**
 * The metrics above 0 whose names end in a unit of time.
 * @param {string[]} names @param {CaseCell} cell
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
  const slack = 2e-4; // the page holds five digits
  /** @param {TimePart[]} neighbours @param {number} sum */
  const startsWithSum = (neighbours, sum) => {
    let rest = sum;
    return neighbours.some(({ seconds }) => Math.abs((rest -= seconds)) <= sum * slack);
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

/**
 * Short names for cases: the options that vary or, if those are many, just enough of them to tell the cases apart.
 * @param {string[]} texts
 */
function distinguishing(texts) {
  const [mostOptions, mostLetters] = [4, 60];
  /** @param {string} option */
  const nameOf = (option) => option.split(" ")[0];
  const options = texts.map((text) => text.split(/(?:^| )--/).slice(2));
  /** @param {string[]} names */
  const labels = (names) => options.map((own) => own.filter((option) => names.includes(nameOf(option))).join(", "));
  /** @param {string[]} names */
  const variety = (names) => new Set(labels(names)).size;
  const varying = [...new Set(options.flat().map(nameOf))].filter((name) => texts.length === 1 || variety([name]) > 1);
  /** @type {string[]} */
  const needed = [];
  for (const name of varying) if (!needed.length || variety([...needed, name]) > variety(needed)) needed.push(name);
  return labels(varying.length > mostOptions ? needed : varying).map((label) =>
    label.length > mostLetters ? `${label.slice(0, mostLetters)}…` : label,
  );
}

/** @param {string} name @param {number} backend */
function drawBreakdown(name, backend) {
  const mostBars = 10;
  const { label, metrics } = report.backends[backend];
  const cases = caseRows.flatMap((row) => {
    const cell = row.cells[backend];
    if (row.function !== name || !cell || !cell.modelled || !cell.seconds || !cell.metrics) return [];
    return [{ cell, text: cell.text || row.text, total: cell.seconds }];
  });
  const distinct = [...new Map(cases.reverse().map((one) => [one.total, one])).values()].sort(
    (a, b) => a.total - b.total,
  );
  const count = Math.min(mostBars, distinct.length);
  const shown = Array.from(
    { length: count },
    (_, i) => distinct[Math.round((i * (distinct.length - 1)) / Math.max(1, count - 1))],
  );
  const times = shown.map(({ cell }) => timeMetrics(metrics, cell));
  const found = shown.map(({ total }, i) => partsOf(times[i], total));
  const stacked = found.every((parts) => parts.length);
  const bars = stacked ? found : times;
  const names = [...new Set(bars.flat().map((part) => part.name))];
  if (!names.length) return;

  const canvas = make("canvas", "");
  const frame = make("div", "", canvas);
  frame.style.height = `${100 + count * (stacked ? 26 : 12 + 8 * names.length)}px`;
  pick("#breakdowns", HTMLElement).append(
    make(
      "figure",
      "panel",
      make("h3", "", `Where the modelled time of ${label} goes`),
      frame,
      make(
        "figcaption",
        "",
        `${counted(count, "case")}, from the quickest to the slowest.`,
        !stacked && " The model's times do not add up to its total, so they stand side by side.",
      ),
    ),
  );
  const datasets = names.map((partName, index) => ({
    label: partName,
    backgroundColor: seriesColour(index),
    data: bars.map(
      (parts, i) => (100 * (parts.find((part) => part.name === partName) || { seconds: 0 }).seconds) / shown[i].total,
    ),
  }));
  /** @param {{dataset: {label: string}, raw: number, dataIndex: number}} item */
  const tip = ({ dataset, raw, dataIndex }) =>
    `${dataset.label}: ${timeText((raw / 100) * shown[dataIndex].total)} (${threeDigits(raw)}%)`;
  const labels = distinguishing(shown.map(({ text }) => text)).map(
    (text, i) => `${text} · ${timeText(shown[i].total)}`,
  );
  new Chart(canvas, {
    type: "bar",
    data: { labels, datasets },
    options: {
      indexAxis: "y",
      scales: {
        x: { stacked, max: stacked ? 100 : undefined, title: { display: true, text: "% of the modelled time" } },
        y: { stacked, grid: { display: false } },
      },
      plugins: { legend: { labels: { boxWidth: 12 } }, tooltip: { callbacks: { label: tip } } },
    },
  });
}

/** @param {string} name */
function drawBreakdowns(name) {
  const holder = pick("#breakdowns", HTMLElement);
  holder.querySelectorAll("canvas").forEach((canvas) => {
    const chart = Chart.getChart(canvas);
    if (chart) chart.destroy();
  });
  holder.replaceChildren();
  report.backends.forEach((_, backend) => drawBreakdown(name, backend));
}
