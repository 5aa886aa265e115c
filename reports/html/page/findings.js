// The findings, one for each cause, and the backends' legitimate differences.

/** @param {string} label */
const backendWithLabel = (label) => report.backends.findIndex((backend) => backend.label === label);

const findingParts = groupBy(
  report.findings.flatMap((finding) => finding.parts.map((part) => ({ ...part, known: finding.known }))),
  (part) => `${backendWithLabel(part.backend)} ${part.function}`,
);

/** @param {string} name @param {number} backend */
const knownFailuresOf = (name, backend) =>
  sum((findingParts.get(`${backend} ${name}`) || []).map((part) => (part.known ? part.count : 0)));

/**
 * " (3 new, 9 known)", if there is a baseline and a failure.
 * @param {Totals} totals @param {number} known
 */
function noveltyText(totals, known) {
  const fresh = failuresIn(totals) - known;
  if (!hasBaseline || !failuresIn(totals)) return "";
  return fresh <= 0 ? " (all known)" : known ? ` (${withCommas(fresh)} new, ${withCommas(known)} known)` : " (all new)";
}

/** @param {Finding} finding @param {Finding["parts"][0]} part */
function partLine(finding, part) {
  const filters = { finding: String(report.findings.indexOf(finding) + 1), function: part.function };
  const cases = linkButton(() => showCases(filters), counted(part.count, "case"));
  const where = report.backends.length > 1 ? ` on ${part.backend}` : "";
  return make(
    "div",
    "part",
    make("p", "", `${part.function}${where}: ${part.cause} · `, cases),
    part.replay && replayBox(part.replay),
  );
}

/** @param {Finding} finding */
function findingCard(finding) {
  const cases = linkButton(
    () => showCases({ finding: String(report.findings.indexOf(finding) + 1) }),
    counted(finding.count, "case"),
  );
  const backends = distinct(finding.parts.map((part) => backendWithLabel(part.backend))).filter((place) => place >= 0);
  const words = make(
    "div",
    "",
    make("h3", "", make("span", `tag ${finding.known ? "caution" : "bad"}`, finding.severity), finding.headline),
    make(
      "p",
      "faint",
      ...backends.flatMap((backend) => [backendName(backend), " · "]),
      cases,
      finding.skipped > 0 && `, and ${withCommas(finding.skipped)} skipped for it`,
    ),
    finding.reason && make("pre", "", finding.reason),
    finding.printed && make("pre", "faint", finding.printed),
    finding.replay && replayBox(finding.replay),
    finding.parts.length > 1 &&
      folded(finding.also || "each of its findings", () => finding.parts.map((part) => partLine(finding, part))),
  );
  return make("article", "finding panel", words, finding.map && wrongMapPicture(finding.map));
}

/** @param {Trait} trait */
function traitCard(trait) {
  const heading = make("h3", "", make("span", "tag caution", "trait"), trait.trait);
  const where = make("p", "faint", `${trait.backend}: ${proseList(trait.functions, 40)}`);
  return make("article", "finding panel", make("div", "", heading, where, replayBox(trait.replay)));
}

/** Failures that no finding counts, and why. */
function unexplainedNote() {
  const count = failuresIn(report.totals) - sum(report.findings.map((finding) => finding.count));
  if (count <= 0) return [];
  const why =
    report.verdict.text === "INCOMPLETE"
      ? "findings are written when a run ends, and this one did not. To get them, run it again with --resume."
      : "the results record no cause.";
  const link = linkButton(() => showCases({}), counted(count, "failure"));
  return [
    make("p", "finding panel bad", make("span", "", link, ` ${count === 1 ? "has" : "have"} no finding: ${why}`)),
  ];
}

function renderFindings() {
  const mostOpen = 6;
  const section = pick("#findings", HTMLElement);
  const fresh = report.findings.filter((finding) => !finding.known);
  const known = report.findings.filter((finding) => finding.known);
  const rest = fresh.slice(mostOpen);
  section.append(...unexplainedNote(), ...fresh.slice(0, mostOpen).map(findingCard));
  if (rest.length) {
    const kinds = [...groupBy(rest, ({ severity }) => severity)].map(([word, some]) => `${some.length} ${word}`);
    section.append(folded(`${counted(rest.length, "more finding")}: ${kinds.join(", ")}`, () => rest.map(findingCard)));
  }
  if (known.length)
    section.append(
      folded(`${counted(known.length, "finding")} that the baseline expects`, () => known.map(findingCard)),
    );
  if (report.traits.length) {
    const title = `${counted(report.traits.length, "trait")}: legitimate differences from reference BLAS`;
    section.append(folded(title, () => report.traits.map(traitCard)));
  }
  section.hidden = pick('nav a[href="#findings"]', HTMLElement).hidden = section.children.length === 1;
}
