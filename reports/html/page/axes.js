// Scales and their ticks.

/**
 * @param {number} low @param {number} high
 * @returns {number[]} About six round numbers between the two.
 */
function linearTicks(low, high) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 6));
  const step = power * ([1, 2, 5].find((factor) => (high - low) / (factor * power) <= 8) || 10);
  const first = Math.ceil(low / step);
  const length = Math.min(20, Math.floor(high / step) - first + 1);
  return Array.from({ length }, (_, i) => Number(((first + i) * step).toPrecision(12)));
}

/** @param {number} low @param {number} high @param {number} base */
function logarithmicTicks(low, high, base) {
  if (high / low < 4) return linearTicks(low, high);
  const [first, last] = [low, high].map((value) => Math.floor(Math.log(value) / Math.log(base)));
  const stride = Math.ceil((last - first + 1) / 14);
  const factors = base === 10 && high / low < 500 ? [1, 2, 5] : [1];
  return Array.from({ length: last - first + 1 }, (_, i) => first + i)
    .filter((exponent) => exponent % stride === 0)
    .flatMap((exponent) => factors.map((factor) => factor * base ** exponent))
    .filter((value) => value >= low && value <= high);
}

/**
 * @param {number[]} values @param {boolean} isLogarithmic @param {(value: number) => string} text
 * @param {(low: number, high: number) => number[]} ticksIn
 * @returns {Axis<number>}
 */
function numberAxis(values, isLogarithmic, text, ticksIn) {
  const [there, back] = isLogarithmic ? [Math.log, Math.exp] : [Number, Number];
  const [from, to] = [least(values), greatest(values)].map((value) => there(value));
  const margin = 0.04 * (to - from) || (isLogarithmic ? 0.5 : Math.abs(to) / 10 || 1);
  const [low, high] = [from === 0 && !isLogarithmic ? 0 : from - margin, to + margin];
  /** @param {number} value */
  const share = (value) => (there(value) - low) / (high - low);
  return { share, ticks: ticksIn(back(low), back(high)).map((value) => ({ share: share(value), text: text(value) })) };
}

/** @param {Plot} plot */
function yAxisOf({ series, guides, y, yScale }) {
  const points = series.flatMap((one) => one.points).filter((point) => Number.isFinite(point.y));
  const values = [...points.flatMap((point) => [point.least, point.most]), ...guides.map((guide) => guide.y)];
  const isWide = greatest(values) / least(values) >= 100 || ["error", "ratio"].includes(y.key);
  const isLogarithmic = least(values) > 0 && (yScale ? yScale === "log" : isWide);
  if (isLogarithmic) return numberAxis(values, true, y.text, (low, high) => logarithmicTicks(low, high, 10));
  return numberAxis([0, ...values], false, y.text, linearTicks);
}

/** @param {Plot} plot @returns {Axis<string> & {isNumeric: boolean}} */
function xAxisOf({ series, xScale }) {
  const texts = distinct(series.flatMap((one) => one.points.map((point) => point.x))).sort(compareTexts);
  if (!texts.every(isNumber)) {
    const shares = new Map(texts.map((text, i) => [text, (i + 0.5) / texts.length]));
    const ticks = [...shares].map(([text, share]) => ({ share, text }));
    return { share: (text) => Number(shares.get(text)), ticks, isNumeric: false };
  }
  const values = texts.map(Number);
  const [first, middle, last] = [0, (values.length - 1) >> 1, values.length - 1].map((place) => values[place]);
  // Values that were chosen by doubling crowd at the low end.
  const isGeometric = last / first >= 8 && middle < (Math.sqrt(first * last) + (first + last) / 2) / 2;
  const isLogarithmic = first > 0 && (xScale ? xScale === "log" : isGeometric);
  const mostOwnTicks = 16;
  const { share, ticks } = numberAxis(values, isLogarithmic, threeDigits, (low, high) => {
    if (values.length <= mostOwnTicks) return values;
    return isLogarithmic ? logarithmicTicks(low, high, 2) : linearTicks(low, high);
  });
  return { share: (text) => share(Number(text)), ticks, isNumeric: true };
}
