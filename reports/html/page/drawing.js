// Draws a plot as SVG that needs no style sheet, so that it can also be saved.

const plotFont = 'system-ui, "Segoe UI", Roboto, "Liberation Sans", Arial, sans-serif';
const lineHeight = 19;
/** @type {Theme} */
const paperTheme = { text: "#1b2230", faint: "#636d7e", line: "#e0e4ea", panel: "#ffffff", bad: "#c0262d" };
// Relative to the point: a circle, a square, a triangle and a diamond.
const markerPaths = [
  "m-3.5,0a3.5,3.5 0 1 0 7,0a3.5,3.5 0 1 0 -7,0",
  "m-3.2,-3.2h6.4v6.4h-6.4z",
  "m0,-4.4l4.2,7.6h-8.4z",
  "m0,-4.6l4.6,4.6l-4.6,4.6l-4.6,-4.6z",
];
const crossPath = "m-4,-4l8,8m0,-8l-8,8";

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...(Node | string)} children */
function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @param {number} x @param {number} y @param {string} text @param {string} fill
 * @param {Record<string, string | number>} more
 */
const label = (x, y, text, fill, more = {}) =>
  // XML has no way to write a control character.
  shape("text", { x, y, fill, ...more }, text.replace(/[^ -\ufffd]/g, " "));

const ruler = make("canvas", "").getContext("2d");
if (ruler) ruler.font = `13px ${plotFont}`;
/** @param {string} text */
const widthOf = (text) => (ruler ? ruler.measureText(text).width : 7 * text.length);

/** @param {string} text @param {number} width */
function wrapped(text, width) {
  const lines = [""];
  for (const word of text.split(" ")) {
    const longer = `${lines[lines.length - 1]} ${word}`.trim();
    if (widthOf(longer) > width && longer !== word) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  return lines;
}

/**
 * A series' line through some places, with its marker at others.
 * @param {Series} series @param {string[]} line @param {string[]} markers @param {Theme} theme
 */
function strokesOf({ colour, marker, isModelled }, line, markers, theme) {
  const stroke = seriesColour(colour);
  const outline = markerPaths[marker % markerPaths.length];
  const crowded = 200;
  const dashes = isModelled ? "6 4" : "none";
  return [
    shape("path", { d: line.length > 1 ? `M${line.join("L")}` : "", stroke, fill: "none", "stroke-dasharray": dashes }),
    shape("path", {
      class: "markers",
      d: line.length > crowded ? "" : markers.map((place) => `M${place}${outline}`).join(""),
      stroke,
      fill: isModelled ? theme.panel : stroke,
      "stroke-width": isModelled ? 1.5 : 0,
      opacity: markers.length > crowded ? 0.55 : 1,
    }),
  ];
}

/** @param {Series[]} series @param {number} width @param {number} top @param {Theme} theme */
function drawLegend(series, width, top, theme) {
  const [mostEntries, sample, margin] = [48, 34, 14];
  const shown = series.slice(0, mostEntries);
  const columnWidth = Math.min(width - 2 * margin, greatest(shown.map(({ name }) => widthOf(name))) + sample + 22);
  const columns = Math.floor((width - 2 * margin) / columnWidth);
  const legend = shape("g", { class: "legend", "stroke-width": 2 });
  let y = top;
  for (let first = 0; first < shown.length; first += columns) {
    const heights = shown.slice(first, first + columns).map((one, column) => {
      const x = margin + column * columnWidth;
      const lines = wrapped(one.name, columnWidth - sample);
      const sampleLine = [`${x},${y - 4}`, `${x + sample - 8},${y - 4}`];
      const names = lines.map((text, i) => label(x + sample, y + i * lineHeight, text, theme.text));
      legend.append(shape("g", {}, ...strokesOf(one, sampleLine, [`${x + sample / 2 - 4},${y - 4}`], theme), ...names));
      return lines.length * lineHeight;
    });
    y += greatest(heights);
  }
  if (shown.length === series.length) return { legend, bottom: y };
  legend.append(label(margin, y, `and ${withCommas(series.length - shown.length)} more series`, theme.faint));
  return { legend, bottom: y + lineHeight };
}

/** @typedef {{left: number, right: number, top: number, bottom: number}} Frame */

/**
 * The height of the words along the x axis, which are slanted if they do not fit side by side.
 * @param {Axis<string> & {isNumeric: boolean}} axis @param {number} length
 */
function slantedHeight({ ticks, isNumeric }, length) {
  const [widest, mostHeight] = [greatest(ticks.map(({ text }) => widthOf(text))), 160];
  return isNumeric || (widest + 10) * ticks.length <= length
    ? 0
    : Math.min(mostHeight, Math.round(widest * Math.SQRT1_2));
}

/** @param {Axis<string>} axis @param {string} title @param {Frame} frame @param {number} slant @param {Theme} theme */
function drawXAxis(axis, title, { left, right, top, bottom }, slant, theme) {
  const group = shape("g", { class: "x-axis", "text-anchor": "middle" });
  let free = 0;
  for (const { share, text } of axis.ticks) {
    const [x, y] = [left + share * (right - left), bottom + 18];
    const reach = slant ? 4 : widthOf(text) / 2;
    if (x - reach < free) continue;
    free = x + reach + 10;
    const turned = { transform: `rotate(-45 ${x} ${y})`, "text-anchor": "end" };
    const line = shape("path", { d: `M${x},${top}V${bottom}`, stroke: theme.line });
    group.append(line, label(x, y, text, theme.faint, slant ? turned : {}));
  }
  group.append(label((left + right) / 2, bottom + slant + 40, title, theme.text, { class: "title" }));
  return group;
}

/** @param {Axis<number>} axis @param {string} title @param {Frame} frame @param {Theme} theme */
function drawYAxis(axis, title, { left, right, top, bottom }, theme) {
  const group = shape("g", { class: "y-axis", "text-anchor": "end" });
  for (const { share, text } of axis.ticks) {
    const y = bottom - share * (bottom - top);
    group.append(
      shape("path", { d: `M${left},${y}H${right}`, stroke: theme.line }),
      label(left - 8, y + 4, text, theme.faint),
    );
  }
  const turned = { class: "title", transform: "rotate(-90)", "text-anchor": "middle" };
  group.append(label(-(top + bottom) / 2, 24, title, theme.text, turned));
  return group;
}

/**
 * @param {Plot} plot @param {number} width @param {Theme} theme @param {boolean} hasNotes
 * @returns The picture, and where each point is in it.
 */
function drawPlot(plot, width, theme, hasNotes) {
  const [xAxis, yAxis] = [xAxisOf(plot), yAxisOf(plot)];
  const titles = wrapped(plot.title, (width - 28) * 0.75);
  const { legend, bottom: legendEnd } = drawLegend(plot.series, width, 30 + titles.length * lineHeight, theme);
  const hasInfinite = plot.series.some(({ points }) => points.some(({ y }) => !Number.isFinite(y)));
  const tickWidth = greatest([hasInfinite ? widthOf("failed") : 0, ...yAxis.ticks.map(({ text }) => widthOf(text))]);
  const top = legendEnd + (hasInfinite ? 24 : 0);
  const frame = { left: 46 + tickWidth, right: width - 20, top, bottom: top + 300 };
  /** @param {number} value */
  const yOf = (value) => (Number.isFinite(value) ? frame.bottom - yAxis.share(value) * (frame.bottom - top) : top - 16);

  /** @type {{x: number, y: number, point: Point, series: Series}[]} */
  const places = [];
  const groups = plot.series.map((series, index) => {
    // Series stand side by side over a word, where no line would tell them apart.
    const step = xAxis.isNumeric
      ? 0
      : Math.min(12, (0.6 * (frame.right - frame.left)) / xAxis.ticks.length / plot.series.length);
    const left = frame.left + step * (index - (plot.series.length - 1) / 2);
    const own = series.points
      .map((point) => ({ x: left + xAxis.share(point.x) * (frame.right - frame.left), y: yOf(point.y), point, series }))
      .sort((one, other) => one.x - other.x);
    own.forEach((place) => places.push(place));
    /** @param {boolean} isFinite */
    const spots = (isFinite) =>
      own
        .filter(({ point }) => Number.isFinite(point.y) === isFinite)
        .map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`);
    const ranges = own
      .filter(({ point }) => point.least < point.most)
      .map(({ x, point }) => `M${x.toFixed(1)},${yOf(point.least).toFixed(1)}V${yOf(point.most).toFixed(1)}`);
    return shape(
      "g",
      { class: "series", "stroke-width": 2 },
      shape("path", { d: ranges.join(""), stroke: seriesColour(series.colour), opacity: 0.35 }),
      ...strokesOf(series, plot.hasLines && xAxis.isNumeric ? spots(true) : [], spots(true), theme),
      shape("path", {
        class: "failures",
        d: spots(false)
          .map((spot) => `M${spot}${crossPath}`)
          .join(""),
        stroke: theme.bad,
      }),
    );
  });
  const guides = plot.guides.flatMap(({ y, name }) => [
    shape("path", { d: `M${frame.left},${yOf(y)}H${frame.right}`, stroke: name ? theme.bad : theme.faint }),
    label(frame.right - 4, yOf(y) - 5, name, theme.bad, { "text-anchor": "end" }),
  ]);
  const notes = hasNotes && plot.notes.length ? wrapped(plot.notes.join(" "), width - 28) : [];
  const slant = slantedHeight(xAxis, frame.right - frame.left);
  const height = frame.bottom + slant + 52 + notes.length * lineHeight;
  const svg = shape(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": plotFont, "font-size": 13, role: "img" },
    shape("rect", { width, height, fill: theme.panel }),
    ...titles.map((text, i) =>
      label(14, 24 + i * lineHeight, text, theme.text, { class: "heading", "font-size": 15, "font-weight": 600 }),
    ),
    legend,
    drawXAxis(xAxis, plot.x.title, frame, slant, theme),
    drawYAxis(yAxis, plot.y.title, frame, theme),
    hasInfinite ? label(frame.left - 8, top - 12, "failed", theme.bad, { "text-anchor": "end" }) : "",
    ...guides,
    ...notes.map((text, i) => label(14, frame.bottom + slant + 62 + i * lineHeight, text, theme.faint)),
  );
  groups.forEach((group) => svg.append(group));
  svg.setAttribute("aria-label", plot.title);
  return { svg, places, height };
}

/**
 * Saves the plot on white, with its notes.
 * @param {Plot} plot @param {"svg" | "png"} format
 */
function savePlot(plot, format) {
  const [width, sharpness] = [960, 2];
  const { svg, height } = drawPlot(plot, width, paperTheme, true);
  const text = new XMLSerializer().serializeToString(svg);
  /** @param {Blob | null} file */
  const save = (file) => {
    const link = make("a", "");
    link.download = `${plot.title.replace(/[^\w.]+/g, "-").slice(0, 80)}.${format}`;
    link.href = file ? URL.createObjectURL(file) : "";
    link.click();
  };
  if (format === "svg") return save(new Blob([text], { type: "image/svg+xml" }));
  const image = new Image();
  image.addEventListener("load", () => {
    const canvas = Object.assign(make("canvas", ""), { width: width * sharpness, height: height * sharpness });
    const context = canvas.getContext("2d");
    if (context) context.drawImage(image, 0, 0, canvas.width, canvas.height);
    canvas.toBlob(save);
  });
  image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(text)}`;
}
