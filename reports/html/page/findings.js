// The findings, and the backends' legitimate differences.

/**
 * Functions that fail alike, such as the precisions of one routine, share a card.
 * @param {Finding[]} findings
 */
function groupFindings(findings) {
  /** @type {Map<string, Finding[]>} */
  const groups = new Map();
  for (const finding of findings) {
    const key = JSON.stringify([finding.backend, finding.cause, finding.function.slice(1)]);
    groups.set(key, [...(groups.get(key) || []), finding]);
  }
  return [...groups.values()];
}

/** @param {Finding[]} group */
function findingCard(group) {
  const first = group[0];
  const count = group.reduce((sum, finding) => sum + finding.count, 0);
  const skipped = group.reduce((sum, finding) => sum + finding.skipped, 0);
  const functions = [...new Set(group.map((finding) => finding.function))];
  const backend = report.backends.findIndex(({ label }) => label === first.backend);
  const cases = linkButton(
    () => showCases({ name: first.function, backend, result: first.status }),
    counted(count, "case") + (skipped ? `, and ${withCommas(skipped)} skipped for it` : ""),
  );
  const tag = make("span", `tag ${first.known ? "caution" : "bad"}`, first.status);
  const words = make(
    "div",
    "",
    make("h3", "", tag, `${functions.join(", ")}: ${first.cause}`),
    make("p", "faint", backendName(backend), " · ", cases),
    first.reason && make("pre", "", first.reason),
    first.printed && make("pre", "faint", first.printed),
    first.replay && replayBox(first.replay),
  );
  return make("article", "finding panel", words, first.map && wrongMapPicture(first.map));
}

/** @param {Trait} trait */
function traitCard(trait) {
  const heading = make("h3", "", make("span", "tag caution", "trait"), trait.trait);
  const where = make("p", "faint", `${trait.backend}: ${trait.functions.join(", ")}`);
  return make("article", "finding panel", make("div", "", heading, where, replayBox(trait.replay)));
}

/**
 * The cards are made when they are first opened.
 * @param {string} title @param {() => HTMLElement[]} makeCards
 */
function folded(title, makeCards) {
  const details = make("details", "", make("summary", "faint", title));
  details.addEventListener("toggle", () => details.append(...makeCards()), { once: true });
  return details;
}

function renderFindings() {
  const mostOpen = 6;
  const section = pick("#findings", HTMLElement);
  const fresh = groupFindings(report.findings.filter((finding) => !finding.known));
  const known = groupFindings(report.findings.filter((finding) => finding.known));
  section.append(...fresh.slice(0, mostOpen).map(findingCard));
  if (fresh.length > mostOpen)
    section.append(
      folded(counted(fresh.length - mostOpen, "more finding"), () => fresh.slice(mostOpen).map(findingCard)),
    );
  if (known.length)
    section.append(
      folded(`${counted(known.length, "finding")} that the baseline expects`, () => known.map(findingCard)),
    );
  if (report.traits.length) {
    section.append(
      folded(`${counted(report.traits.length, "trait")}: legitimate differences from reference BLAS`, () =>
        report.traits.map(traitCard),
      ),
    );
  }
  section.hidden = pick('nav a[href="#findings"]', HTMLElement).hidden = section.children.length === 1;
}
