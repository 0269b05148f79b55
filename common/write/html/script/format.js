// Numbers as text. One that a double would round comes from the page's data as a string.
import { view } from "./view.js";

const TIME_UNITS = [
  ["s", 9],
  ["ms", 6],
  ["\u00b5s", 3],
  ["ns", 0],
];
const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
const GROUPED = new Intl.NumberFormat("en-US");
const SI_PREFIXES = ["", "k", "M", "G", "T", "P", "E"];
export const DASH = "\u2013";

export const formatCount = count => GROUPED.format(BigInt(count));
export const counted = (count, noun) => `${formatCount(count)} ${noun}${Number(count) === 1 ? "" : "s"}`;
export const withSign = (number, format) => (Number(number) > 0 ? "+" : "") + format(number);
export const wordsOf = key => key.replaceAll("_", " ");

// A small share gets more decimals, so that it does not look like none.
export function formatPercent(share) {
  const decimals = view.has("exact") ? 7 : Math.abs(share) >= 1e-5 && Math.abs(share) < 5e-4 ? 3 : 1;
  return `${(100 * share).toFixed(decimals)} %`;
}

export function formatCompact(number) {
  const power = Math.max(
    SI_PREFIXES.findLastIndex((_, index) => Math.abs(number) >= 1000 ** index),
    0,
  );
  return Number((number / 1000 ** power).toPrecision(3)) + SI_PREFIXES[power];
}

export function timeUnit(nanoseconds) {
  return TIME_UNITS.find(([, digits]) => Math.abs(Number(nanoseconds)) >= 10 ** digits) ?? TIME_UNITS[3];
}

// A BigInt over 10^digits, without rounding: the decimals that are zero go, down to `fewest`.
export function formatDecimal(number, digits, fewest = 0) {
  const text = (number < 0n ? -number : number).toString().padStart(digits + 1, "0");
  const point = text.length - digits,
    fraction = text.slice(point).replace(/0+$/, "").padEnd(fewest, "0");
  return (number < 0n ? "-" : "") + text.slice(0, point) + (fraction ? "." + fraction : "");
}

// Seconds, as a number or a decimal text, to a BigInt. Null if the text is no such number.
export function nanosecondsOf(seconds) {
  const parts = /^(-?\d+)(?:\.(\d{0,9}))?$/.exec(typeof seconds === "number" ? seconds.toFixed(9) : seconds);
  return parts && BigInt(parts[1] + (parts[2] ?? "").padEnd(9, "0"));
}

export function roundDuration(nanoseconds, precision = 4) {
  const [unit, digits] = timeUnit(nanoseconds),
    amount = Number(nanoseconds) / 10 ** digits;
  const text = Math.abs(amount) >= 1000 ? formatCount(Math.round(amount)) : Number(amount.toPrecision(precision));
  return amount ? `${text} ${unit}` : "0";
}

export const exactDuration = nanoseconds => `${formatDecimal(BigInt(nanoseconds), 9, 9)} s`;
export const formatDuration = nanoseconds => (view.has("exact") ? exactDuration : roundDuration)(nanoseconds);
export const formatSeconds = seconds => formatDuration(nanosecondsOf(seconds));

export function roundBytes(bytes) {
  const power = Math.max(
    BYTE_UNITS.findLastIndex((_, index) => Math.abs(Number(bytes)) >= 1024 ** index),
    0,
  );
  return `${Number((Number(bytes) / 1024 ** power).toPrecision(4))} ${BYTE_UNITS[power]}`;
}

export const formatBytes = bytes => counted(bytes, "byte") + (Number(bytes) >= 1024 ? ` (${roundBytes(bytes)})` : "");
