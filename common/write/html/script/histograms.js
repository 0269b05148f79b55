// A histogram of durations for each row of the table of states.
import { byId, clipped, element, onKeys, percentOf, styled, swatch } from "./dom.js";
import {
  counted,
  formatCompact,
  formatCount,
  formatDuration,
  formatPercent,
  formatSeconds,
  nanosecondsOf,
} from "./format.js";
import { HistogramAxis } from "./histogram_axis.js";
import { clamp, largestOf, leastBy, sumOf } from "./numbers.js";
import { unpack } from "./packed.js";
import { NO_PICK, processorBadge } from "./pick.js";
import { goTo, stretchChanges } from "./places.js";
import { explainPoints, showTooltip } from "./tooltip.js";

const FIRST_HISTOGRAMS = 12,
  HISTOGRAMS_AT_ONCE = 48;
const CALLS_HEIGHT = 0.64; // Of the picture; the time has the rest.

function unpackBars(trace, packed) {
  return unpack(packed, numbers => ({
    place: numbers.next(),
    count: numbers.next(),
    time: numbers.next(),
    least: numbers.next(),
    most: numbers.next(),
    start: numbers.next(),
    row: trace.rowsById.get(numbers.next() - 1),
    rank: numbers.next() - 1, // It is -1 for a timeline of no rank.
  }));
}

class Histogram {
  constructor(trace, row) {
    const { bars, barsPerDoubling } = row.state.histograms[row.on];
    Object.assign(this, { trace, row, bars: unpackBars(trace, bars), pointed: -1 });
    this.axis = new HistogramAxis(this.bars, barsPerDoubling);
    this.time = sumOf(this.bars, bar => bar.time);
    this.mostCalls = largestOf(this.bars, bar => bar.count);
    this.mostTime = largestOf(this.bars, bar => bar.time);
    this.columns = this.bars.map(bar => this.columnOf(bar));
    this.plot = element(
      "div",
      { className: "histogram", tabIndex: 0, role: "application", ariaLabel: `Durations of ${row.state.label}` },
      ...this.columns,
      ...this.annotations(),
    );
    this.plot.style.setProperty("--colour", row.state.colour);
    this.bind();
  }

  columnOf(bar) {
    const { left, right } = this.axis.extentOf(bar);
    const part = (className, share) => share > 0 && styled(element("i", { className }), { height: percentOf(share) });
    return styled(
      element(
        "div",
        { className: "column" },
        part("calls", (CALLS_HEIGHT * bar.count) / this.mostCalls),
        part("time", ((1 - CALLS_HEIGHT) * bar.time) / this.mostTime),
      ),
      { left: percentOf(left), width: percentOf(right - left) },
    );
  }

  annotations() {
    const mark = (className, style, text) => styled(element("span", { className }, text), style),
      { median, count } = this.row;
    return [
      ...this.axis.ticks.map(({ place, text }) => mark("tick", { left: percentOf(place) }, text)),
      mark("height", { top: 0 }, `${formatCompact(this.mostCalls)}\n${this.mostCalls > 1 ? "calls" : "call"}`),
      this.time > 0 && mark("height", { bottom: 0 }, `${Math.round((100 * this.mostTime) / this.time)} %\nof time`),
      median !== null &&
        count > 2 &&
        mark("median", { left: percentOf(this.axis.placeOf(Number(nanosecondsOf(median)))) }),
    ].filter(Boolean);
  }

  get figure() {
    const { state, count, median, max } = this.row;
    const facts = [
      counted(count, "call"),
      median !== null && `median ${formatSeconds(median)}`,
      `longest ${formatSeconds(max)}`,
    ];
    return element(
      "figure",
      {},
      element(
        "figcaption",
        { className: "named" },
        swatch(state.colour),
        clipped(state.label),
        processorBadge(this.row),
      ),
      element("div", { className: "note" }, facts.filter(Boolean).join(" \u00b7 ")),
      this.plot,
    );
  }

  bind() {
    const step = by => () => this.point(clamp(this.pointed + by, 0, this.bars.length - 1));
    explainPoints(
      this.plot,
      point => this.pointAt(point),
      () => this.columns[this.pointed]?.classList.remove("pointed"),
    );
    this.plot.addEventListener("click", () => this.goToCall());
    onKeys(this.plot, {
      ArrowLeft: step(-1),
      ArrowRight: step(1),
      Home: step(-Infinity),
      End: step(Infinity),
      Enter: () => this.goToCall(),
    });
  }

  middleOf(bar) {
    const { left, right } = this.axis.extentOf(bar);
    return ((left + right) / 2) * this.plot.clientWidth;
  }

  // The nearest bar counts, since one may be thin.
  pointAt({ x }) {
    this.point(this.bars.indexOf(leastBy(this.bars, bar => Math.abs(this.middleOf(bar) - x))));
  }

  point(index) {
    const bar = this.bars[index],
      { count, time, least, most, row, rank } = bar;
    const where = row?.fullName ?? `${rank < 0 ? "a timeline that" : `rank${rank}, which`} is not drawn`;
    this.pointed = index;
    this.columns.forEach((column, at) => column.classList.toggle("pointed", at === index));
    showTooltip(this.plot, { x: this.middleOf(bar), y: this.plot.clientHeight }, [
      `${counted(count, "call")} of ${least < most ? `${formatDuration(least)} to ` : ""}${formatDuration(most)}`,
      `${formatPercent(count / this.row.count)} of the calls, ${formatPercent(time / (this.time || 1))} of the time (${formatDuration(time)})`,
      `Click or Enter goes to the longest, on ${where}.`,
    ]);
  }

  goToCall() {
    const bar = this.bars[this.pointed];
    if (!bar) return;
    goTo(this.trace, [bar.row], {
      ...stretchChanges(this.trace, { from: bar.start, to: bar.start + bar.most }),
      ...NO_PICK,
      undrawn: !bar.row && bar.rank >= 0 && bar.rank,
    });
  }
}

// At first, states with a call or two make way for those of their type that have a shape to show.
export function showHistograms(trace, rows, limit = FIRST_HISTOGRAMS) {
  const every = rows.filter(row => row.state.histograms[row.on]),
    isFlat = row => row.count <= 2;
  const leading = every.filter(row => row.typePlace === every[0].typePlace && !isFlat(row));
  const chosen = new Set(
    [...new Set([...leading, ...every])].slice(0, clamp(leading.length, limit, Math.max(limit, 2 * FIRST_HISTOGRAMS))),
  );
  byId("histograms").replaceChildren(
    ...every.filter(row => chosen.has(row)).map(row => new Histogram(trace, row).figure),
  );
  if (!every.length)
    byId("histograms").append(rows.length ? "Too many names to keep their durations." : "No state matches the filter.");
  byId("more-histograms").hidden = chosen.size === every.length;
  byId("more-histograms").firstChild.textContent = `These are ${chosen.size} of ${formatCount(every.length)} states. `;
  byId("more-histograms").lastChild.onclick = () => {
    showHistograms(trace, rows, chosen.size + HISTOGRAMS_AT_ONCE);
    byId("histograms").children[chosen.size].lastChild.focus();
  };
}
