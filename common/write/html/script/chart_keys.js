// The keys of the chart. They move a cursor over its states and arrows, so that every value can be reached.
import { WHOLE_TRACE } from "./chart_controls.js";
import { explainLine, explainTime, pickAt } from "./chart_pointer.js";
import { onKeys } from "./dom.js";
import { clamp } from "./numbers.js";
import { view } from "./view.js";

export class ChartKeys {
  constructor(chart) {
    this.chart = chart;
    this.cursor = null; // { row, time }
    this.arrow = null;
    view.watch(["rows", "mark", "tracks"], () => {
      this.cursor = null;
    });
    const zoom = factor => () =>
      view.setGradually(chart.scale.zoomed(factor, this.cursor ? this.timeInView : undefined));
    onKeys(chart.plot, {
      ArrowLeft: () => this.stepState(-1),
      ArrowRight: () => this.stepState(1),
      ArrowUp: () => this.stepRow(-1),
      ArrowDown: () => this.stepRow(1),
      PageUp: () => this.stepRow(-chart.count),
      PageDown: () => this.stepRow(chart.count),
      "Shift+ArrowLeft": () => view.setGradually(chart.scale.moved(-0.25)),
      "Shift+ArrowRight": () => view.setGradually(chart.scale.moved(0.25)),
      ",": () => this.stepArrow(-1),
      ".": () => this.stepArrow(1),
      Enter: () => this.cursor && pickAt(this.cursor.row, this.cursor.time),
      "+": zoom(0.5),
      "=": zoom(0.5),
      "-": zoom(2),
      0: () => view.set(WHOLE_TRACE),
    });
  }

  get timeInView() {
    const { from, to } = this.chart.scale;
    return clamp(this.cursor.time, from, to - 0.5);
  }

  // The first press starts on the marked place, or else on the first state in view.
  start() {
    const {
      place: {
        rows: [marked],
        stretch,
      },
      places,
      rows,
      rowsInSight,
      scale,
    } = this.chart;
    const row = places.has(marked) ? rows[places.get(marked)] : rowsInSight[0];
    if (row) this.moveTo(row, stretch?.from ?? Math.max(row.pieces[row.indexAfter(scale.from)]?.from ?? 0, scale.from));
  }

  stepState(step) {
    if (!this.cursor) return this.start();
    const { row } = this.cursor,
      time = this.timeInView,
      inGap = !row.pieceAt(time);
    const piece = row.pieces[row.indexAfter(time) + (inGap && step > 0 ? 0 : step)],
      { from } = this.chart.scale;
    return this.moveTo(row, piece ? clamp(from, piece.from, piece.to - 0.5) : time);
  }

  stepRow(step) {
    if (!this.cursor) return this.start();
    const { rows, places } = this.chart;
    return this.moveTo(rows[clamp(places.get(this.cursor.row) + step, 0, rows.length - 1)], this.timeInView);
  }

  // The view follows the cursor.
  moveTo(row, time) {
    const { chart } = this,
      { scale, first, count } = chart,
      place = chart.places.get(row);
    this.cursor = { row, time };
    if (time < scale.from || time >= scale.to) view.setGradually(scale.moved((time - scale.from) / scale.length - 0.5));
    if (place < first || place >= first + count) view.setGradually({ top: clamp(first, place - count + 1, place) });
    explainTime(chart, { x: chart.scale.xOf(time), y: chart.middleOf(row) }, row, time);
  }

  stepArrow(step) {
    const lines = this.chart.lines.toSorted((a, b) => a.arrow.start - b.arrow.start);
    const line = lines[clamp(lines.findIndex(each => each.arrow === this.arrow) + step, 0, lines.length - 1)];
    if (!line) return;
    this.arrow = line.arrow;
    explainLine(this.chart, { x: (line.x0 + line.x1) / 2, y: (line.y0 + line.y1) / 2 }, line, 0);
  }
}
