// The top of the page: the verdict, the backends, and a comparison's worst slowdowns.

/** What the shared wording of the verdict does not say. */
function ownRemarks() {
  const remarks = [];
  const fresh = failuresIn(report.totals) - report.knownFailures;
  if (hasBaseline && fresh > 0) {
    const link = linkButton(() => showCases({ result: "new failure" }), counted(fresh, "new failure"));
    remarks.push(make("p", "bad", link, ", which the baseline does not expect."));
  }
  for (const { label, unreached } of report.backends) {
    if (!unreached || !unreached.length) continue;
    remarks.push(
      make("p", "bad", `${label} never ran ${counted(unreached.length, "function")}: ${proseList(unreached)}.`),
    );
  }
  if (report.backends.some(({ unreached }) => !unreached))
    remarks.push(make("p", "bad", "Any function that the run did not get to is absent from this page."));
  return remarks;
}

function renderVerdict() {
  const mostOpen = 8;
  const header = pick("#verdict", HTMLElement);
  const lines = [...ownRemarks(), ...report.remarks.map(({ text, tone }) => make("p", tone, text))];
  header.className = report.verdict.tone;
  header.append(make("h1", "", report.verdict.text, " ", make("small", "", report.basis)), ...lines.slice(0, mostOpen));
  if (lines.length > mostOpen) header.append(folded(`${lines.length - mostOpen} more`, () => lines.slice(mostOpen)));
}

function renderBackends() {
  report.backends.forEach((backend, index) => {
    const known = sum(report.functions.map(({ name }) => knownFailuresOf(name, index)));
    const isExpected = known >= failuresIn(backend.totals);
    const shares = Object.entries(backend.totals).map(([status, count]) => {
      const share = make("span", isFailure(status) && isExpected ? "caution" : statusTone(status));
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
        make("p", "", countsText(backend), noveltyText(backend.totals, known)),
      ),
    );
  });
  const origins = report.backends.map(({ file, seed, command }) => `${file && `${file}: `}${command} (seed ${seed})`);
  pick("#origins", HTMLElement).append(
    ...distinct(origins).map((text) => make("pre", "", ...flagSpans(text))),
    `Written by ksweep ${report.version}.`,
  );
}

/** @param {Case} one */
function slowdownLine(one) {
  const { row, cell, backend } = one;
  const summary = functionsByName.get(row.function);
  const reference = (summary && summary.reference) || 0;
  const show = () => showCases({ function: row.function, result: "slower", open: String(row.place) });
  const seconds = Number(cell.seconds);
  return make(
    "tr",
    "",
    make("th", isTooSlow(one) ? "bad" : "caution", `${ratioText(slowdownOf(one))} slower`),
    make("td", "", linkButton(show, make("code", "", ...flagSpans(withoutFunction(textOf(one)))))),
    make("td", "", backendName(reference), ` ${timeText(seconds / slowdownOf(one))}`),
    make("td", "", backendName(backend), ` ${timeText(seconds)}`),
  );
}

function renderSlowdowns() {
  const mostShown = 5;
  if (!report.isComparison) return;
  const slower = allRows.flatMap(casesOf).filter(slowdownOf);
  slower.sort((left, right) => slowdownOf(right) - slowdownOf(left));
  pick("#slowdowns table", HTMLElement).append(make("tbody", "", ...slower.slice(0, mostShown).map(slowdownLine)));
  pick("#slowdowns", HTMLElement).hidden = !slower.length;
}
