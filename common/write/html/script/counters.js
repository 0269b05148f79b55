// The plot of one counter under the timelines, with a line for each place that has it.
import { byId, element, freshContext, onKeys, option, setNotes, swatch, themeColour } from "./dom.js";
import { formatCompact, formatCount, formatDuration } from "./format.js";
import { labelAt } from "./labels.js";
import { clamp, firstIndex, groupBy, largestOf, leastBy, multiplesBetween, roundStep, sumOf } from "./numbers.js";
import { DISTINCT_COLOURS } from "./palette.js";
import { secondsText } from "./range.js";
import { NATURAL_ORDER } from "./table.js";
import { explainPoints, showTooltip } from "./tooltip.js";
import { view } from "./view.js";

const PLOT_HEIGHT = 130,
  PLOT_MARGIN = 8; // Pixels.
const LISTED_VALUES = 10;

const formatValue = value => (Number.isInteger(value) ? formatCount(value) : String(Number(value.toPrecision(9))));

// A step is { from, to, value, low, high }: a value holds until the next sample.
function stepsOf({ points, end }) {
  return points.map(([from, value, low = value, high = value], index) => ({
    from,
    to: points[index + 1]?.[0] ?? Math.max(end, from),
    value,
    low,
    high,
  }));
}

function ratesOf({ points }) {
  return points.slice(1).map(([to, last], index) => {
    const [from, before] = points[index],
      value = ((last - before) / (to - from)) * 1e9;
    return { from, to, value, low: value, high: value };
  });
}

// Each amount lies over its own interval, and has the `rate` of that, unless its length is not known.
function amountsOf({ points }, asRates) {
  const steps = points.map(([to, amount, from, length]) => {
    const rate = length ? (amount / length) * 1e9 : null,
      value = asRates ? rate : amount;
    return { from, to, value, low: value, high: value, amount, length, rate };
  });
  return steps.filter(step => step.value !== null);
}

function aboutStep({ value, amount, length, rate }) {
  if (amount === undefined || !length) return formatValue(value);
  return `${formatValue(amount)} in ${formatDuration(length)}, or ${formatCompact(rate)} per second`;
}

function stepAt({ steps }, time) {
  const step = steps[firstIndex(steps, each => each.from > time) - 1];
  return step?.to >= time ? step : undefined;
}

// It starts at zero unless that would flatten the lines.
function valueRange(steps) {
  const least = steps.reduce((low, step) => Math.min(low, step.low), Infinity);
  const most = steps.reduce((high, step) => Math.max(high, step.high), -Infinity);
  if (!steps.length || least === most) return { low: Math.min(least, 0), high: most > 0 ? most : 1 };
  return { low: least > 0 && least < most / 2 ? 0 : least, high: most };
}

export class CounterPlot {
  // The counters that change most often come first.
  constructor(chart) {
    const changes = series =>
      sumOf(series, ({ points }) => Math.max(new Set(points.map(point => point[1])).size - 1, 0));
    const byPlace = chart.trace.counters.toSorted((a, b) => NATURAL_ORDER.compare(a.on, b.on));
    const groups = [...groupBy(byPlace, series => series.name).values()];
    this.counters = groups.map(series => ({ series, changes: changes(series) })).sort((a, b) => b.changes - a.changes);
    Object.assign(this, { chart, canvas: byId("counter-plot"), time: -Infinity });
    byId("counters").hidden = false;
    byId("counter").append(...this.counters.map(({ series: [{ name }] }, index) => option(index ? name : "", name)));
    view.bind(byId("counter"), "counter");
    view.bind(byId("rate"), "rate");
    view.watch(["counter", "rate", "exact"], () => this.choose());
    view.watch(["counter", "rate", "from", "to", "theme", "tracks", "role", "tall", "rows", "width"], () =>
      this.draw(),
    );
    onKeys(this.canvas, { ArrowLeft: () => this.step(-1), ArrowRight: () => this.step(1) });
    explainPoints(
      this.canvas,
      ({ x, y }) => this.explain(chart.scale.timeAt(x), y),
      () => this.draw(),
    );
  }

  choose() {
    const { series } = this.counters[byId("counter").selectedIndex],
      few = series.length <= DISTINCT_COLOURS.length;
    this.lines = series.map((each, index) => ({
      name: each.on,
      steps: each.amounts ? amountsOf(each, view.has("rate")) : (view.has("rate") ? ratesOf : stepsOf)(each),
      colour: DISTINCT_COLOURS[few ? index : 0],
    }));
    byId("counter-legend").replaceChildren(
      ...(few ? this.lines.map(line => element("span", {}, swatch(line.colour), line.name)) : []),
    );
    const widest = largestOf(series, each => each.step),
      [{ amounts }] = series;
    byId("rate").nextSibling.textContent = amounts ? " Per second" : " Change per second";
    setNotes("counter-notes", [
      !few && `${formatCount(series.length)} lines; point at one to name it.`,
      amounts && "Each value is the amount between two samples, and is drawn over that interval.",
      widest > 1 &&
        `Samples within ${formatDuration(widest)} are merged: ${amounts ? "their sum is drawn" : "the last is drawn, with their range"}.`,
      this.chart.trace.countersFull && "Further counters are left out.",
    ]);
  }

  stepsInView({ steps }) {
    const { from, to } = this.chart.scale;
    return steps.slice(
      firstIndex(steps, step => step.to >= from),
      firstIndex(steps, step => step.from > to),
    );
  }

  yOf(value) {
    const { low, high } = this.range;
    return PLOT_HEIGHT - PLOT_MARGIN - ((value - low) / (high - low)) * (PLOT_HEIGHT - 2 * PLOT_MARGIN);
  }

  drawLine(context, line, style) {
    const { scale } = this.chart,
      xOf = time => clamp(scale.xOf(time), -2, scale.width + 2);
    context.beginPath();
    let reached = -Infinity;
    for (const { from, to, value, low, high } of this.stepsInView(line)) {
      if (from > reached) context.moveTo(xOf(from), this.yOf(value));
      reached = to;
      for (const level of low < high ? [low, high, value] : [value]) context.lineTo(xOf(from), this.yOf(level));
      context.lineTo(xOf(to), this.yOf(value));
    }
    Object.assign(context, { strokeStyle: line.colour, lineJoin: "bevel", lineCap: "square" }, style).stroke();
  }

  // Where short labels would all read the same, they count from the lowest level, which the caption gives.
  drawAxis(context) {
    const { low, high } = this.range;
    const levels = multiplesBetween(low, high, roundStep(Math.max((high - low) / 5, Math.abs(high) * 1e-14)));
    const base = new Set(levels.map(formatCompact)).size < levels.length ? levels[0] : 0;
    const labelOf = level => (base ? "+" : "") + formatCompact(level - base);
    context.fillStyle = themeColour("line");
    for (const level of levels) context.fillRect(0, Math.round(this.yOf(level)), this.chart.scale.width, 1);
    byId("counter-axis").replaceChildren(...levels.map(level => labelAt(labelOf(level), "top", this.yOf(level))));
    byId("counter-base").textContent = base ? `The axis counts from ${formatValue(base)}` : "";
  }

  // The line of a marked row stands out, unless another is pointed at.
  draw(pointed = this.lines.find(line => line.name === this.chart.place.rows[0]?.timeline.name)) {
    const context = freshContext(this.canvas, this.chart.scale.width, PLOT_HEIGHT);
    const globalAlpha = clamp(3 / Math.sqrt(this.lines.length), 0.45, 1);
    this.range = valueRange(this.lines.flatMap(line => this.stepsInView(line)));
    this.drawAxis(context);
    for (const line of this.lines) this.drawLine(context, line, { lineWidth: 1.5, globalAlpha });
    if (pointed && this.lines.length > 1)
      this.drawLine(context, pointed, { lineWidth: 2, globalAlpha: 1, strokeStyle: themeColour("ink") });
    return context;
  }

  // Lists the highest values, and that of the line nearest to `y`.
  explain(time, y) {
    const { scale, trace } = this.chart,
      x = scale.xOf(time);
    const values = this.lines.map(line => ({ line, step: stepAt(line, time) })).filter(each => each.step);
    const nearest = leastBy(values, ({ step }) => Math.abs(this.yOf(step.value) - y));
    const listed = values
      .sort((a, b) => b.step.value - a.step.value)
      .filter((each, index) => index < LISTED_VALUES || each === nearest);
    Object.assign(this.draw(nearest?.line), { fillStyle: themeColour("soft"), globalAlpha: 1 }).fillRect(
      x,
      0,
      1,
      PLOT_HEIGHT,
    );
    showTooltip(this.canvas, { x, y }, [
      `At ${secondsText(trace, time)} s`,
      !values.length && "no value",
      ...listed.map(each => [
        swatch(each.line.colour),
        element(each === nearest ? "strong" : "span", {}, `${each.line.name}: ${aboutStep(each.step)}`),
      ]),
    ]);
  }

  // To the next or the previous sample of any line.
  step(direction) {
    const { from } = this.chart.scale;
    const times = this.lines.flatMap(line => this.stepsInView(line).map(step => Math.max(step.from, from)));
    const ahead = times.filter(time => (time - this.time) * direction > 0);
    this.time = leastBy(ahead, time => time * direction) ?? leastBy(times, time => -time * direction) ?? from;
    this.explain(this.time, 0);
  }
}
