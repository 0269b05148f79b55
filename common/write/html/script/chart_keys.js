// The keys of the chart. They move a cursor over its states and arrows, so that every value can be reached.
import { WHOLE_TRACE } from "./chart_controls.js";
import { explainLine, explainTime, pickChangesAt } from "./chart_pointer.js";
import { onKeys } from "./dom.js";
import { clamp } from "./numbers.js";
import { view } from "./view.js";

export class ChartKeys {
  constructor(chart) {
    this.chart = chart;
    this.cursor = null; // { row, time }
    this.arrow = null;
    view.watch(["rows", "mark", "tracks", "role"], () => {
      this.cursor = this.arrow = null;
    });
    const zoom = factor => () => this.change(chart.scale.zoomed(factor, this.cursor ? this.timeInView : undefined));
    onKeys(chart.plot, {
      ArrowLeft: () => this.stepState(-1),
      ArrowRight: () => this.stepState(1),
      ArrowUp: () => this.stepRow(-1),
      ArrowDown: () => this.stepRow(1),
      PageUp: () => this.stepRow(-chart.count),
      PageDown: () => this.stepRow(chart.count),
      "Shift+ArrowLeft": () => this.change(chart.scale.moved(-0.25)),
      "Shift+ArrowRight": () => this.change(chart.scale.moved(0.25)),
      ",": () => this.moveToLine(this.nextLine(-1)),
      ".": () => this.moveToLine(this.nextLine(1)),
      Enter: () => this.cursor && this.change(pickChangesAt(this.cursor.row, this.timeInView), "set"),
      "+": zoom(0.5),
      "=": zoom(0.5),
      "-": zoom(2),
      0: () => this.change(WHOLE_TRACE, "set"),
    });
  }

  get timeInView() {
    const { from, to } = this.chart.scale;
    return clamp(this.cursor.time, from, to - 0.5);
  }

  // Drawing takes the cursor away, so it is shown again. `how` names a method of the view.
  change(changes, how = "setGradually") {
    view[how](changes);
    const line = this.chart.lines.find(each => each.arrow === this.arrow);
    if (line) this.moveToLine(line);
    else if (this.cursor) this.moveTo(this.cursor.row, this.timeInView);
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
    Object.assign(this, { cursor: { row, time }, arrow: null });
    if (time < scale.from || time >= scale.to) view.setGradually(scale.moved((time - scale.from) / scale.length - 0.5));
    if (place < first || place >= first + count) view.setGradually({ top: clamp(first, place - count + 1, place) });
    explainTime(chart, { x: chart.scale.xOf(time), y: chart.middleOf(row) }, row, time);
  }

  // From a state, to the nearest arrow of its row in that direction, or else of any row; then from arrow to arrow.
  nextLine(step) {
    const { chart, cursor } = this,
      lines = chart.lines.toSorted((a, b) => a.arrow.start - b.arrow.start);
    const at = lines.findIndex(line => line.arrow === this.arrow);
    if (at >= 0 || !cursor) return lines[clamp(at + step, 0, lines.length - 1)];
    const isAhead = ({ arrow }) =>
      step > 0 ? Math.max(arrow.start, arrow.end) >= cursor.time : arrow.start < cursor.time;
    const isOwn = ({ arrow }) =>
      arrow.from.timeline === cursor.row.timeline || arrow.to.timeline === cursor.row.timeline;
    const inOrder = step > 0 ? lines : lines.toReversed(),
      ahead = inOrder.filter(isAhead);
    return ahead.find(isOwn) ?? ahead[0] ?? inOrder.at(-1);
  }

  // The cursor goes to the arrow's start.
  moveToLine(line) {
    if (!line) return;
    const { chart } = this,
      { arrow } = line;
    Object.assign(this, { arrow, cursor: { row: chart.rows[chart.places.get(arrow.from)], time: arrow.start } });
    explainLine(chart, { x: (line.x0 + line.x1) / 2, y: (line.y0 + line.y1) / 2 }, line, 0);
  }
}
