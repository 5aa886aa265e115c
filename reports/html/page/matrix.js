// The verdict, the backends, and the matrix of functions by backends.

function renderVerdict() {
  const mostOpen = 8;
  const header = pick("#verdict", HTMLElement);
  const lines = report.remarks.map(({ text, tone }) => make("p", tone, text));
  header.className = report.verdict.tone;
  header.append(
    make("h1", "", report.verdict.text, " ", make("small", "", report.basis)),
    ...lines.slice(0, mostOpen),
  );
  if (lines.length > mostOpen) header.append(folded(`${lines.length - mostOpen} more`, () => lines.slice(mostOpen)));
}

function renderBackends() {
  report.backends.forEach((backend, index) => {
    const shares = Object.entries(backend.totals).map(([status, count]) => {
      const share = make("span", statusTone(status));
      share.style.flexGrow = String(count);
      return share;
    });
    pick("#backends", HTMLElement).append(
      make(
        "div",
        "panel",
        backendName(index),
        make("p", "faint", backend.description),
        make("div", "bar", ...shares),
        make("p", "", countsText(backend)),
      ),
    );
  });
  const origins = report.backends.map(({ file, seed, command }) => `${file && `${file}: `}${command} (seed ${seed})`);
  pick("#origins", HTMLElement).append(
    ...[...new Set(origins)].map((text) => make("pre", "", text)),
    `Written by ksweep ${report.version}.`,
  );
}

/** @param {FunctionSummary} summary @param {number} backend */
function matrixCell(summary, backend) {
  const cell = summary.cells[backend];
  const tones = Object.keys(cell.totals).map(statusTone);
  if (!tones.length) return make("td", "faint", "–");
  if (cell.wrong) tones.push("bad");
  const tone = ["bad", "caution", "good"].find((one) => tones.some((other) => other === one)) || "faint";
  const notes = make("small", "plain");
  if (cell.speed.text) notes.append(make("span", cell.speed.tone, cell.speed.text.replace(/(\d)x\b/, "$1×")));
  if (cell.accuracy && cell.accuracy !== "exact") notes.append(`${cell.speed.text && " · "}error ${cell.accuracy}`);
  const isOutvoted = cell.wrong > 0 && !Object.keys(cell.totals).some((status) => statusTone(status) === "bad");
  const text = countsText(cell) + (isOutvoted ? `; ${withCommas(cell.wrong)} wrong` : "");
  const element = make(
    "td",
    `cell ${tone}`,
    linkButton(() => showCases({ name: summary.name, backend, result: "" }), make("span", "", text), notes),
  );
  const paces = `faster in ${withCommas(cell.faster)} and slower in ${withCommas(cell.slower)}`;
  if (cell.faster || cell.slower) element.title = `${paces} of ${counted(cell.ranked, "case")}`;
  return element;
}

function renderMatrix() {
  const compares = report.backends.length > 1;
  /** @param {FunctionSummary} summary */
  const isBad = (summary) =>
    summary.answers.tone === "bad" ||
    summary.cells.some(
      (cell) => cell.speed.tone === "bad" || Object.keys(cell.totals).some((status) => statusTone(status) === "bad"),
    );
  const badFirst = [...report.functions.filter(isBad), ...report.functions.filter((summary) => !isBad(summary))];
  const rows = badFirst.map((summary) =>
    make(
      "tr",
      "",
      make(
        "th",
        "",
        linkButton(() => showPlots(summary.name), summary.name),
      ),
      compares && make("td", summary.answers.tone, summary.answers.text),
      ...report.backends.map((_, backend) => matrixCell(summary, backend)),
    ),
  );
  pick("#matrix", HTMLElement).append(
    tableHead(compares ? ["Function", "Answers"] : ["Function"]),
    make("tbody", "", ...rows),
  );
}
