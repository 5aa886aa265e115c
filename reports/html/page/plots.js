// Speed and accuracy against size.

/** @type {Record<Quantity, {title: string, text: (value: number) => string}>} */
const quantities = {
  gflops: { title: "GFLOP/s", text: threeDigits },
  gbps: { title: "GB/s", text: threeDigits },
  seconds: { title: "time for one call", text: timeText },
  error: { title: "largest error over its bound", text: threeDigits },
};

/** @typedef {{x: number, y: number, least: number, most: number, cases: number}} PlotPoint */

/** @param {FunctionSummary} summary @param {Quantity} quantity */
function seriesOf(summary, quantity) {
  return summary.cells.flatMap((cell, backend) => {
    /** @type {PlotPoint[]} */
    const data = cell.points.flatMap((bin) => {
      const values = bin[quantity];
      if (!values) return [];
      const [least, mean, most] = values;
      return [{ x: bin.size, y: quantity === "error" ? most : mean, least, most, cases: bin.cases }];
    });
    if (!data.length) return [];
    const isModelled = cell.modelled && quantity !== "error";
    const colour = seriesColour(backend);
    return [
      {
        label: report.backends[backend].label + (isModelled ? " (modelled)" : cell.composed ? " (composed)" : ""),
        data,
        showLine: true,
        borderWidth: 2,
        borderColor: colour,
        backgroundColor: isModelled ? "transparent" : colour,
        borderDash: isModelled ? [6, 4] : [],
      },
    ];
  });
}

/**
 * A logarithmic axis with round ticks.
 * @param {string} title @param {number[]} values @param {(value: number) => string} text @param {number} base
 */
function logAxis(title, values, text, base) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const margin = 1.05 * (most / least) ** 0.04;
  const [min, max] = [least / margin, most * margin];
  const [first, last] = [min, max].map((value) => Math.floor(Math.log(value) / Math.log(base)));
  const steps =
    base === 2 ? [1] : max / min < 5 ? [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8] : max / min < 500 ? [1, 2, 5] : [1];
  const powers = Array.from({ length: last - first + 1 }, (_, i) => base ** (first + i));
  const round = powers.flatMap((power) => steps.map((step) => step * power)).filter((one) => one >= min && one <= max);
  const ticks = (round.length ? round : [values[0]]).map((value) => ({ value }));
  return {
    type: "logarithmic",
    min,
    max,
    title: { display: true, text: title },
    ticks: { callback: text, maxRotation: 0 },
    afterBuildTicks: (/** @type {{ticks: object[]}} */ axis) => (axis.ticks = ticks),
  };
}

/**
 * @param {string} figure Its selector.
 * @param {FunctionSummary} summary @param {Quantity} quantity @param {string} caption @param {string} captionIfEmpty
 */
function drawAgainstSize(figure, summary, quantity, caption, captionIfEmpty) {
  const canvas = pick(`${figure} canvas`, HTMLCanvasElement);
  const earlier = Chart.getChart(canvas);
  if (earlier) earlier.destroy();
  const datasets = seriesOf(summary, quantity);
  pick(`${figure} > div`, HTMLElement).hidden = !datasets.length;
  pick(`${figure} figcaption`, HTMLElement).textContent = datasets.length ? caption : captionIfEmpty;
  pick(figure, HTMLElement).style.gridColumn = datasets.length ? "" : "1 / -1";
  if (!datasets.length) return false;

  const { title, text } = quantities[quantity];
  const points = datasets.flatMap((dataset) => dataset.data);
  const [sizes, values] = [points.map((point) => point.x), points.map((point) => point.y)];
  /** @type {object[]} */
  const guides = [];
  if (quantity === "error") {
    values.push(1);
    const data = [Math.min(...sizes) / 2, Math.max(...sizes) * 2].map((x) => ({ x, y: 1 }));
    const colour = themeColour("bad");
    guides.push({
      label: "the limit",
      data,
      showLine: true,
      borderColor: colour,
      backgroundColor: colour,
      borderWidth: 1,
      pointRadius: 0,
      pointHitRadius: 0,
    });
  }
  /** @param {{dataset: {label: string}, raw: PlotPoint}} item */
  const label = ({ dataset, raw }) =>
    `${dataset.label}: ${text(raw.y)} at size ${threeDigits(raw.x)}` +
    (raw.cases > 1 ? ` (${withCommas(raw.cases)} cases, ${text(raw.least)} to ${text(raw.most)})` : "");
  new Chart(canvas, {
    type: "scatter",
    data: { datasets: [...datasets, ...guides] },
    options: {
      scales: {
        x: logAxis("size (geometric mean of the dimensions)", sizes, (size) => withCommas(Math.round(size)), 2),
        y: logAxis(title, values, text, 10),
      },
      plugins: { legend: { labels: { usePointStyle: true, boxHeight: 7 } }, tooltip: { callbacks: { label } } },
    },
  });
  return true;
}

function drawPlots() {
  const summary = report.functions.find(({ name }) => name === pick("#plot-function", HTMLSelectElement).value);
  if (!summary) return;
  const choice = pick("#plot-quantity", HTMLSelectElement);
  const quantity = () => /** @type {Quantity} */ (choice.value);
  if (!seriesOf(summary, quantity()).length && seriesOf(summary, "seconds").length) choice.value = "seconds";
  const hasSpeed = drawAgainstSize(
    "#speed",
    summary,
    quantity(),
    "Each point is the geometric mean of the cases of about that size. Wrong answers are left out.",
    "No case of this function has both a size and a time (--time).",
  );
  const hasErrors = drawAgainstSize(
    "#accuracy",
    summary,
    "error",
    "Each point is the worst case of about that size.",
    summary.cells.some((cell) => cell.accuracy === "exact")
      ? "Every case that passed was exactly right. To see rounding errors, run with --data real."
      : "No case of this function has a rounding error to plot.",
  );
  if (hasSpeed !== hasErrors) pick(hasSpeed ? "#speed" : "#accuracy", HTMLElement).style.gridColumn = "1 / -1";
  drawBreakdowns(summary.name);
}

/** @param {string} name */
function showPlots(name) {
  pick("#plot-function", HTMLSelectElement).value = name;
  drawPlots();
  pick("#plots", HTMLElement).scrollIntoView();
}

function renderPlots() {
  Object.assign(Chart.defaults, {
    color: themeColour("faint"),
    borderColor: themeColour("line"),
    animation: false,
    maintainAspectRatio: false,
  });
  /** @param {FunctionSummary} summary */
  const richness = (summary) => summary.cells.filter((cell) => cell.points.length).length;
  const richest = Math.max(...report.functions.map(richness));
  const first = report.functions.find((summary) => richness(summary) === richest);
  pick("#plot-function", HTMLSelectElement).append(
    ...report.functions.map((summary) => new Option(summary.name, summary.name, false, summary === first)),
  );
  pick("#plots .controls", HTMLElement).addEventListener("change", drawPlots);
  pick("#plots", HTMLElement).hidden = pick('nav a[href="#plots"]', HTMLElement).hidden = !first;
  drawPlots();
}
