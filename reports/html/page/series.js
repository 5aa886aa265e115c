// Turns the cases of one function into the series of a plot, and says whatever that averages or leaves out.

/** @type {Variable} */
const sizeVariable = {
  key: "size",
  title: "size (geometric mean of the dimensions)",
  of: ({ row }) => (row.size ? String(row.size) : undefined),
};
/** @type {Variable} */
const backendVariable = { key: "backend", title: "backend", of: ({ backend }) => report.backends[backend].label };
/** @param {string} name @returns {Variable} */
const optionVariable = (name) => ({ key: `--${name}`, title: name, of: (one) => optionOf(one, name) });

/** @type {Record<string, {text: string, of: (values: number[]) => number}>} */
const combinations = {
  mean: {
    text: "the geometric mean",
    of: (values) => Math.exp(sum(values.map(Math.log)) / values.length),
  },
  average: { text: "the arithmetic mean", of: (values) => sum(values) / values.length },
  greatest: { text: "the greatest", of: greatest },
  least: { text: "the least", of: least },
};

/**
 * The label, unless that is only a plugin's name and a number. Then it is what tells the backend from its twins.
 * @param {number} index
 */
function seriesNameOf(index) {
  const { label, plugin, marks } = report.backends[index];
  const twins = report.backends.filter((other) => other.label.replace(/-\d+$/, "") === plugin);
  if (twins.length < 2 || !twins.includes(report.backends[index])) return label;
  const mark = marks.find((_, i) => distinct(twins.map((twin) => twin.marks[i])).length === twins.length);
  return mark || label;
}

/**
 * Few options that tell apart all the cases of a backend which share an x.
 * @param {Case[]} cases @param {Variable} x
 */
function separatingOptions(cases, x) {
  let groups = [...groupBy(cases, (one) => `${one.backend} ${x.of(one)}`).values()];
  /** @param {string} name */
  const splitBy = (name) => groups.flatMap((group) => [...groupBy(group, (one) => optionOf(one, name)).values()]);
  const names = [];
  for (const name of variedOptions(cases)) {
    groups = groups.filter((group) => group.length > 1);
    const parts = splitBy(name);
    if (parts.length > groups.length) names.push(name);
    groups = parts;
  }
  return names;
}

/**
 * Where several backends have a point, it takes only the cases that they all have, so that they can be compared.
 * @param {Case[]} cases @param {(one: Case) => string} pointOf
 */
function commonCases(cases, pointOf) {
  return [...groupBy(cases, pointOf).values()].flatMap((group) => {
    const backends = distinct(group.map((one) => one.backend)).length;
    return [...groupBy(group, (one) => one.row).values()].filter((some) => some.length === backends).flat();
  });
}

/** @param {Case[]} cases @param {Variable} x @param {Quantity} y @param {string} combine @returns {Point[]} */
function pointsOf(cases, x, y, combine) {
  /** @param {Case} one */
  const pointOf = (one) => (combine === "each" ? one : `${Number.isFinite(y.of(one))} ${x.of(one)}`);
  return [...groupBy(cases, pointOf).values()].map((group) => {
    const values = group.map((one) => Number(y.of(one)));
    const value = group.length > 1 && Number.isFinite(values[0]) ? combinations[combine].of(values) : values[0];
    return { x: String(x.of(group[0])), y: value, least: least(values), most: greatest(values), cases: group };
  });
}

/**
 * What differs among the cases of one point, and what else differs from one point of a line to the next.
 * @param {Series[]} series @param {Variable} x @param {string} combine
 */
function unlikeNotes(series, x, combine) {
  if (combine === "each") return [];
  /** @param {Case[][]} groups */
  const flagsIn = (groups) => distinct(groups.flatMap(variedOptions)).map((name) => `--${name}`);
  const merged = series
    .flatMap((one) => one.points)
    .filter(({ cases, y }) => cases.length > 1 && Number.isFinite(y))
    .map((point) => point.cases);
  const within = flagsIn(merged);
  const along = flagsIn(series.map(({ points }) => points.flatMap((point) => point.cases))).filter(
    (flag) => flag !== x.key && !within.includes(flag),
  );
  const most = withCommas(greatest(merged.map((cases) => cases.length)));
  const which = within.length ? `unlike cases, which differ in ${proseList(within)}` : "runs of one case";
  return [
    merged.length ? `A point is ${combinations[combine].text} of up to ${most} ${which}. A bar spans their range.` : "",
    along.length ? `Along a series, the cases also differ in ${proseList(along)}.` : "",
  ].filter(Boolean);
}

/** @param {Case[]} cases Those with no value. @param {Variable} x @param {Quantity} y */
function omissionNotes(cases, x, y) {
  /** @param {Case} one */
  const whyNot = ({ cell }) => {
    if (cell.wrong) return "failed";
    if (cell.status === "pass" && y.key === "error") return "exactly right";
    return ["unsupported", "invalid", "skipped"].includes(cell.status) ? cell.status : `with no ${y.title}`;
  };
  const parts = [...groupBy(cases, whyNot)].map(([why, some]) => {
    const [{ cell, backend }] = some;
    const place = x.key.startsWith("--") ? ` at ${x.title} ${x.of(some[0])}` : "";
    const hasReason = ["unsupported", "invalid"].includes(why) && cell.reason;
    const example = hasReason ? `, as on ${report.backends[backend].label}${place}: ${cell.reason}` : "";
    return `${withCommas(some.length)} ${why}${example}`;
  });
  return parts.length ? [`Left out: ${parts.join("; ")}.`] : [];
}

/**
 * @param {Case[]} cases @param {Variable} x @param {Quantity} y
 * @param {string[]} names The options for whose values there are series, besides the backends.
 * @param {string} combine A key of `combinations`, or "each".
 */
function seriesOf(cases, x, y, names, combine) {
  /** @param {Case} one */
  const hasValue = (one) => y.of(one) !== undefined && (y.key !== "error" || y.of(one) !== 0);
  const valued = cases.filter(hasValue);
  const placed = valued.filter((one) => x.of(one) !== undefined);
  const finite = placed.filter((one) => Number.isFinite(y.of(one)));
  const infinite = placed.filter((one) => !Number.isFinite(y.of(one)));
  const isShared = combine !== "each" && y.key !== "error";
  const common = isShared ? commonCases(finite, (one) => `${optionsText(one, names)} ${x.of(one)}`) : finite;
  // A backend that lacks another's option has the same case in each of that option's rows.
  const once = [...groupBy([...common, ...infinite], (one) => `${one.backend} ${textOf(one)}`).values()].flatMap(
    (same) => (same.some(({ cell }) => cell.text) ? [same[0]] : same),
  );
  /** @param {Case} left @param {Case} right */
  const order = (left, right) =>
    names.reduce(
      (sign, name) => sign || compareTexts(optionOf(left, name) || "", optionOf(right, name) || ""),
      left.backend - right.backend,
    );
  const groups = [...groupBy(once, (one) => `${one.backend} ${optionsText(one, names)}`).values()];
  const namesBackend = !names.length || distinct(once.map((one) => one.backend)).length > 1;
  // A backend keeps its colour if the markers are enough to tell the options apart.
  const variants = distinct(groups.map(([one]) => optionsText(one, names))).sort(compareTexts);
  const hasBackendColours = namesBackend && variants.length <= markerPaths.length;
  /** @type {Series[]} */
  const series = groups
    .sort((left, right) => order(left[0], right[0]))
    .map((group, place) => {
      const isModelled = y.key !== "error" && group.some(({ cell }) => cell.modelled);
      const mark = isModelled ? " (modelled)" : group.some(({ cell }) => cell.composed) ? " (composed)" : "";
      const backend = seriesNameOf(group[0].backend).replace(" (modelled)", "") + mark;
      const name = [namesBackend && backend, optionsText(group[0], names)].filter(Boolean).join(": ") || backend;
      return {
        name,
        colour: hasBackendColours ? group[0].backend : place,
        marker:
          hasBackendColours && names.length
            ? variants.indexOf(optionsText(group[0], names))
            : place + Math.floor(place / palette.length),
        isModelled,
        points: pointsOf(group, x, y, combine),
      };
    });

  /** @param {Case} one */
  const isReference = ({ row, backend }) => (functionsByName.get(row.function) || {}).reference === backend;
  const lacking = cases.filter((one) => !hasValue(one) && !(y.key === "ratio" && isReference(one)));
  const notes = [...unlikeNotes(series, x, combine), ...omissionNotes(lacking, x, y)];
  if (infinite.length)
    notes.unshift(`Red crosses above the plot mark ${counted(infinite.length, "failure")} with no finite error.`);
  if (common.length < finite.length) {
    const count = counted(finite.length - common.length, "case");
    notes.push(`At each point the backends have the same cases, which leaves out ${count} that not all of them have.`);
  }
  if (placed.length < valued.length)
    notes.push(`Left out: ${withCommas(valued.length - placed.length)} with no ${x.key.replace("--", "")}.`);
  return { series, notes };
}
