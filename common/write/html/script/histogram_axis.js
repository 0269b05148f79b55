// The logarithmic axis of a histogram. Places on it are fractions of its width.
import { roundDuration } from "./format.js";
import { multiplesBetween, roundStep } from "./numbers.js";

const FEWEST_PLACES = 24; // The axis is at least so many bars wide.
const NARROWEST_AXIS = 0.03; // In doublings.
const ZERO_ROOM = 0.14; // For the calls of 0 ns, which no logarithm reaches.
const MOST_TICKS = 4;

// Powers of ten, or 1, 2 and 5 times them, or on a narrow axis even steps.
function roundDurations(low, high) {
  const [first, last] = [low, high].map(Math.log10),
    within = time => time >= low && time <= high;
  const decades = multiplesBetween(first - 1, last, 1).map(power => 10 ** power);
  const choices = [
    [1, 2, 5],
    [1, 3],
  ].map(factors => decades.flatMap(decade => factors.map(factor => factor * decade)).filter(within));
  if (choices[0].length < 3) return multiplesBetween(low, high, roundStep(Math.max((high - low) / MOST_TICKS, 1)));
  return (
    choices.find(times => times.length <= MOST_TICKS) ??
    multiplesBetween(first, last, Math.ceil((last - first) / (MOST_TICKS + 1))).map(power => 10 ** power)
  );
}

export class HistogramAxis {
  constructor(bars, barsPerDoubling) {
    const timed = bars.filter(bar => bar.most),
      first = timed[0]?.place ?? 0,
      last = (timed.at(-1)?.place ?? 0) + 1;
    const width = Math.max((last - first + 1) / barsPerDoubling, FEWEST_PLACES / barsPerDoubling, NARROWEST_AXIS);
    this.barsPerDoubling = barsPerDoubling;
    this.low = (first + last) / 2 / barsPerDoubling - width / 2; // These two count doublings.
    this.high = this.low + width;
    this.start = timed.length < bars.length ? ZERO_ROOM : 0;
    this.timed = timed.length > 0;
  }

  #placeOfDoublings(doublings) {
    return this.start + ((1 - this.start) * (doublings - this.low)) / (this.high - this.low);
  }

  placeOf(duration) {
    return duration ? this.#placeOfDoublings(Math.log2(duration)) : ZERO_ROOM / 4;
  }

  extentOf(bar) {
    if (!bar.most) return { left: ZERO_ROOM / 8, right: (ZERO_ROOM * 3) / 8 };
    const [left, right] = [bar.place, bar.place + 1].map(place => this.#placeOfDoublings(place / this.barsPerDoubling));
    return { left, right };
  }

  get ticks() {
    const times = [...(this.start ? [0] : []), ...(this.timed ? roundDurations(2 ** this.low, 2 ** this.high) : [])];
    return times.map(time => ({ place: this.placeOf(time), text: roundDuration(time) }));
  }
}
