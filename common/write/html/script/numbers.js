// Small pieces of arithmetic.

export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
export const sumOf = (items, valueOf) => items.reduce((sum, item) => sum + Number(valueOf(item)), 0);
export const largestOf = (items, valueOf) => items.reduce((most, item) => Math.max(most, Number(valueOf(item))), 0);

// The first of the items with the least value, or undefined.
export function leastBy(items, valueOf) {
  let best,
    least = Infinity;
  for (const item of items) {
    const value = valueOf(item);
    if (value < least) [best, least] = [item, value];
  }
  return best;
}

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// The index of the first item that passes a test which all later ones pass too.
export function firstIndex(items, passes) {
  let low = 0,
    high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

// 1, 2 or 5 times a power of ten, and no less than `rough`.
export function roundStep(rough) {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find(times => times * power >= rough) ?? 10);
}

export function multiplesBetween(low, high, step) {
  const first = Math.ceil(low / step),
    count = Math.floor(high / step) - first + 1;
  return Array.from({ length: count }, (_, index) => (first + index) * step);
}
