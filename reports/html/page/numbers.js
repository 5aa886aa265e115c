// Arithmetic on lists, and numbers as text. A list may be too long to spread into a call such as Math.max.

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
/** @param {number[]} numbers */
const least = (numbers) => numbers.reduce((one, other) => Math.min(one, other), Infinity);
/** @param {number[]} numbers */
const greatest = (numbers) => numbers.reduce((one, other) => Math.max(one, other), -Infinity);

/** @param {string} text */
const isNumber = (text) => text.trim() !== "" && Number.isFinite(Number(text));

const collator = new Intl.Collator("en", { numeric: true });
/**
 * Orders numbers by value, and other text by its letters and the numbers in it.
 * @param {string} left @param {string} right
 */
const compareTexts = (left, right) =>
  isNumber(left) && isNumber(right) ? Number(left) - Number(right) : collator.compare(left, right);

/** @param {number} number */
const withCommas = (number) => number.toLocaleString("en-US", { maximumFractionDigits: 20 });
/** @param {number} number @param {string} noun */
const counted = (number, noun) => `${withCommas(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} number */
const exponentText = (number) =>
  number
    .toExponential(2)
    .replace(/\.?0+e/, "e")
    .replace("+", "");

/**
 * Three digits, or all of those before the point, so that nothing is rounded to look like an exact count.
 * @param {number} number
 */
function threeDigits(number) {
  const size = Math.abs(number);
  if (!Number.isFinite(number)) return "not finite";
  if (size > Number.MAX_SAFE_INTEGER || (size < 1e-4 && size > 0)) return exponentText(number);
  return withCommas(size >= 100 ? Math.round(number) : Number(number.toPrecision(3)));
}

/** @param {number} seconds */
function timeText(seconds) {
  if (seconds === 0) return "0";
  const thousands = Math.max(0, Math.min(3, Math.ceil(-Math.log10(Number(seconds.toPrecision(3))) / 3)));
  return `${threeDigits(seconds * 1000 ** thousands)} ${["s", "ms", "µs", "ns"][thousands]}`;
}
