// The figures of a case, which the plot and the table share.

/** @param {number} ratio */
const ratioText = (ratio) => `${threeDigits(ratio)}×`;

/** @type {Quantity[]} */
const standardQuantities = [
  { key: "gflops", title: "GFLOP/s", text: threeDigits, of: ({ cell }) => cell.gflops },
  { key: "gbps", title: "GB/s", text: threeDigits, of: ({ cell }) => cell.gbps },
  { key: "time", title: "time", text: timeText, of: ({ cell }) => cell.seconds },
  { key: "ratio", title: "time ratio", text: ratioText, of: ({ cell }) => cell.speed && cell.speed[0] },
  {
    key: "error",
    title: "error",
    text: (error) => (error >= 1e4 && Number.isFinite(error) ? exponentText(error) : threeDigits(error)),
    of: ({ cell }) => {
      // A case that failed with no error above the limit, such as a crash, must not look like one that passed.
      if (cell.error === null || (cell.wrong && !(Number(cell.error) > 1))) return Infinity;
      return cell.error;
    },
  },
  { key: "first", title: "time of the first call", text: timeText, of: ({ cell }) => cell.first },
  { key: "spread", title: "spread", text: (share) => `${threeDigits(100 * share)}%`, of: ({ cell }) => cell.spread },
];

/** @type {Quantity[]} */
const metricQuantities = distinct(report.backends.flatMap(({ metrics }) => metrics)).map((name) => {
  const places = report.backends.map(({ metrics }) => metrics.indexOf(name));
  return {
    key: standardQuantities.some(({ key }) => key === name) ? `metric_${name}` : name,
    title: name,
    text: threeDigits,
    of: ({ cell, backend }) => {
      const value = cell.metrics && cell.metrics[places[backend]];
      return value === null ? undefined : value;
    },
  };
});

/**
 * Those that some of the cases have.
 * @param {Case[]} cases
 */
const quantitiesOf = (cases) =>
  [...standardQuantities, ...metricQuantities].filter((quantity) =>
    cases.some((one) => quantity.of(one) !== undefined),
  );
