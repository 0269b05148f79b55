// The stretch of time in view. Times are nanoseconds since the trace's `origin`; the address has seconds.
import { formatDecimal, nanosecondsOf } from "./format.js";
import { clamp } from "./numbers.js";
import { view } from "./view.js";

export const wholeSpan = trace => Math.max(trace.span, 1);
export const secondsText = (trace, time) => formatDecimal(trace.origin + BigInt(Math.round(time)), 9);

// Null if the text is no time.
export function timeOfText(trace, seconds) {
  const nanoseconds = nanosecondsOf(seconds ?? "");
  return nanoseconds === null ? null : Number(nanoseconds - trace.origin);
}

// The nearest range that can be shown. It begins and ends on whole nanoseconds, as --from and --to do.
function fitRange(trace, from, to) {
  const whole = wholeSpan(trace),
    shortest = Math.min(Math.max(10, Math.ceil(whole / 2 ** 44)), whole);
  const length = clamp(Math.round(to - from), shortest, whole);
  const start = clamp(Math.round((from + to - length) / 2), 0, whole - length);
  return { from: start, to: start + length };
}

// The changes of the view that show this stretch.
export function rangeChanges(trace, start, end) {
  const { from, to } = fitRange(trace, start, end),
    zoomed = to - from < wholeSpan(trace);
  return { from: zoomed && secondsText(trace, from), to: zoomed && secondsText(trace, to) };
}

// The range in view, drawn over `width` pixels.
export class TimeScale {
  constructor(trace, width) {
    const edge = key => timeOfText(trace, view.get(key));
    Object.assign(this, fitRange(trace, edge("from") ?? 0, edge("to") ?? wholeSpan(trace)), { trace, width });
    this.length = this.to - this.from;
  }

  xOf(time) {
    return ((time - this.from) / this.length) * this.width;
  }

  timeAt(x) {
    return this.from + (this.length * x) / this.width;
  }

  // These two return changes of the view.
  zoomed(factor, around = this.from + this.length / 2) {
    return rangeChanges(this.trace, around - (around - this.from) * factor, around + (this.to - around) * factor);
  }

  moved(lengths) {
    return rangeChanges(this.trace, this.from + this.length * lengths, this.to + this.length * lengths);
  }
}
