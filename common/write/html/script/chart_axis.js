// The time axis above the chart, and the strip that shows where the view lies in the trace.
import { byId, element, percentOf, styled } from "./dom.js";
import { formatDecimal, timeUnit } from "./format.js";
import { roundStep } from "./numbers.js";
import { wholeSpan } from "./range.js";

const CHARACTER_WIDTH = 7; // Pixels, roughly.

// Ticks are BigInts, since a trace's own times may be too large for a double.
function timeTicks({ trace: { origin }, from, to, length, width }) {
  const first = origin + BigInt(from),
    last = origin + BigInt(to),
    [unit, digits] = timeUnit(last);
  const labelWidth = 62 + 8 * Math.log10(Math.max(Number(last) / length, Number(last) / 10 ** digits, 1));
  const step = BigInt(Math.round(roundStep(Math.max((length * labelWidth) / Math.max(width, labelWidth), 1))));
  const decimals = digits - String(step).length + 1,
    ticks = [];
  for (let time = ((first + step - 1n) / step) * step; time <= last; time += step)
    ticks.push({ time: Number(time - origin), text: `${formatDecimal(time, digits, decimals)} ${unit}` });
  return ticks;
}

export function drawTimeAxis(scale) {
  const whole = wholeSpan(scale.trace);
  byId("axis").replaceChildren(
    ...timeTicks(scale).map(({ time, text }) => {
      const x = scale.xOf(time),
        fits = x + CHARACTER_WIDTH * text.length < scale.width;
      return styled(element("span", {}, fits ? text : "\u00a0"), { left: percentOf(x / scale.width) });
    }),
  );
  styled(byId("overview"), { visibility: scale.length < whole ? "" : "hidden" });
  styled(byId("overview").firstChild, { left: percentOf(scale.from / whole), width: percentOf(scale.length / whole) });
}
