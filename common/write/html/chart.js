// The space-time chart: its view, axis, legend, tooltips and controls.

const ARROWS_IN_VIEW = 2000;
const CHART_HEIGHT = 640, TALL_ROW = 14; // Pixels.

class Chart {
  constructor(trace) {
    this.trace = trace;
    this.plot = byId("plot");
    this.whole = Math.max(trace.span, 1);
    this.view = { from: 0, to: this.whole };
    this.chosen = this.drag = null;
    this.buildLegend();
    this.buildTypeMenu();
    this.bindControls();
    this.bindPointer();
    this.layOut();
    new ResizeObserver(() => this.width !== this.plot.clientWidth && this.draw()).observe(this.plot);
  }

  // A timeline whose states are hidden lends its arrows to its side track.
  layOut() {
    const type = byId("type").value, all = this.trace.chart.rows;
    this.rows = all.filter(row => !type || row.type === type);
    this.places = new Map();
    let timeline = null, place = 0;
    for (const row of all) {
      timeline = row.side ? timeline : row;
      if (row !== this.rows[place]) continue;
      if (!this.places.has(timeline)) this.places.set(timeline, place);
      place++;
    }
    const fitting = clamp(Math.floor(CHART_HEIGHT / this.rows.length), 2, 36);
    byId("tall-label").hidden = fitting >= TALL_ROW;
    this.rowHeight = byId("tall").checked ? Math.max(fitting, TALL_ROW) : fitting;
    this.plot.style.height = this.rows.length * this.rowHeight + "px";
    byId("labels").replaceChildren(...spacedLabels(this.rows, this.rowHeight, "height", row =>
      element("div", { className: row.side ? "side" : "", title: row.name }, row.name)));
    this.draw();
  }

  // Views begin and end on whole nanoseconds, as --from and --to do.
  show(from, to) {
    const shortest = Math.min(Math.max(10, Math.ceil(this.whole / 2 ** 44)), this.whole);
    const length = clamp(Math.round(to - from), shortest, this.whole);
    const start = clamp(Math.round((from + to - length) / 2), 0, this.whole - length);
    this.view = { from: start, to: start + length };
    hideTooltip();
    this.draw();
  }

  zoom(factor, around = (this.view.from + this.view.to) / 2) {
    this.show(around - (around - this.view.from) * factor, around + (this.view.to - around) * factor);
  }

  move(views, { from, to } = this.view) {
    this.show(from + (to - from) * views, to + (to - from) * views);
  }

  timeAt(x) {
    return this.view.from + (this.view.to - this.view.from) * x / this.width;
  }

  xOf(time) {
    return (time - this.view.from) / (this.view.to - this.view.from) * this.width;
  }

  draw() {
    this.width = this.plot.clientWidth;
    this.drawStates();
    this.drawArrows();
    this.drawAxis();
    this.describeView();
  }

  drawStates() {
    const canvas = byId("states"), gap = Math.floor(Math.min(this.rowHeight / 6, 4));
    canvas.width = Math.max(Math.round(this.width * Math.min(devicePixelRatio, 2)), 1);
    canvas.height = Math.max(this.rows.length * this.rowHeight, 1);
    const image = new ImageData(canvas.width, canvas.height);
    const painter = new RowPainter(image, this.trace, this.chosen);
    this.rows.forEach((row, place) =>
      painter.paint(row, this.view, place * this.rowHeight + (gap >> 1), this.rowHeight - gap));
    canvas.getContext("2d").putImageData(image, 0, 0);
    for (const [state, button] of this.legend) button.hidden = !painter.shown.has(state.code) && state !== this.chosen;
  }

  drawArrows() {
    const canvas = byId("arrows"), ratio = Math.min(devicePixelRatio, 2), { from, to } = this.view;
    const yOf = row => (this.places.get(row) + 0.5) * this.rowHeight;
    const inView = !byId("show-arrows").checked ? [] : this.trace.arrows.filter(arrow =>
      Math.max(arrow.start, arrow.end) >= from && Math.min(arrow.start, arrow.end) <= to &&
      this.places.has(arrow.from) && this.places.has(arrow.to));
    this.crowd = inView.length > ARROWS_IN_VIEW ? inView.length : 0;
    this.lines = this.crowd ? [] : inView.map(arrow =>
      ({ x0: this.xOf(arrow.start), y0: yOf(arrow.from), x1: this.xOf(arrow.end), y1: yOf(arrow.to), arrow }));
    canvas.width = this.width * ratio;
    canvas.height = this.lines.length ? this.rows.length * this.rowHeight * ratio : 1;
    canvas.getContext("2d").scale(ratio, ratio);
    paintArrows(canvas.getContext("2d"), this.lines);
  }

  // Ticks are BigInts, since a trace's own times may be too large for a double.
  drawAxis() {
    const origin = this.trace.origin, first = origin + BigInt(this.view.from), last = origin + BigInt(this.view.to);
    const [unit, digits] = timeUnit(last), length = this.view.to - this.view.from;
    const labelWidth = 70 + 8 * Math.log10(Math.max(Number(last) / length, Number(last) / 10 ** digits, 1));
    const rough = Math.max(length * labelWidth / Math.max(this.width, labelWidth), 1);
    const power = Math.floor(Math.log10(rough)), times = [1, 2, 5, 10].find(each => each * 10 ** power >= rough);
    const step = BigInt(times ?? 10) * 10n ** BigInt(power), ticks = [];
    for (let time = (first + step - 1n) / step * step; time <= last; time += step) {
      const x = this.xOf(Number(time - origin)), decimals = digits - String(step).length + 1;
      const text = `${formatDecimal(time, digits, decimals)} ${unit}`;
      ticks.push(styled(element("span", {}, x + 7 * text.length < this.width ? text : "\u00a0"), { left: x + "px" }));
    }
    byId("axis").replaceChildren(...ticks);
  }

  describeView() {
    const { origin, rebased, chart, timelines } = this.trace, { from, to } = this.view;
    const zoomed = to - from < this.whole, edge = time => formatSeconds(origin + rebased + BigInt(time));
    byId("extract").hidden = byId("reset").disabled = byId("zoom-out").disabled = !zoomed;
    byId("earlier").disabled = from === 0;
    byId("later").disabled = to === this.whole;
    byId("window").textContent = `--from ${edge(from)} --to ${edge(to)}`;
    const drawn = chart.rows.filter(row => !row.side).length, binned = this.rows.filter(row => row.binned).length;
    setNotes("chart-notes", [
      drawn < timelines && `${formatCount(drawn)} of ${formatCount(timelines)} timelines are drawn` +
        `${chart.stride > 1 ? `, from one rank in ${chart.stride}` : ""}; --ranks selects others.`,
      this.rows.length < chart.rows.length && "The menu has other state types.",
      chart.sidesFull && "Further side tracks are not drawn.",
      binned && `In ${binned} of ${counted(this.rows.length, "row")}, states are shown as shares of bins of ` +
        `${formatDuration(chart.binWidth)}; a report on a shorter window has the states themselves.`,
      chart.arrowsDropped && "There are too many arrows to draw; a report on a shorter window has them.",
      this.crowd && `Zoom in to see the ${formatCount(this.crowd)} arrows of this view.`,
      this.lines.some(({ arrow }) => arrow.end < arrow.start) && "A red arrow arrives before it was sent.",
    ]);
  }

  buildLegend() {
    this.legend = new Map([...this.trace.states, this.trace.others].map(state =>
      [state, element("button", { title: state.name, onclick: () => this.choose(state) }, swatch(state), state.name)]));
    byId("legend").append(...this.legend.values());
  }

  choose(state) {
    this.chosen = state === this.chosen ? null : state;
    for (const [each, button] of this.legend) button.setAttribute("aria-pressed", each === this.chosen);
    this.draw();
  }

  // Where side tracks would squeeze the rows, the chart opens on the timelines alone.
  buildTypeMenu() {
    const rows = this.trace.chart.rows, types = new Set(rows.map(row => row.type));
    byId("type").append(...[...types].map(type => element("option", { value: type }, type)));
    byId("type").hidden = types.size < 2;
    const timeline = rows.find(row => !row.side && row.pieces.length);
    if (timeline && rows.length * TALL_ROW > CHART_HEIGHT) byId("type").value = timeline.type;
  }

  bindControls() {
    const actions = [
      ["earlier", ["ArrowLeft"], () => this.move(-0.25)],
      ["later", ["ArrowRight"], () => this.move(0.25)],
      ["zoom-in", ["+", "="], () => this.zoom(0.5)],
      ["zoom-out", ["-"], () => this.zoom(2)],
      ["reset", ["0", "Escape"], () => this.show(0, this.whole)],
    ];
    for (const [id, , action] of actions) byId(id).onclick = action;
    this.plot.onkeydown = event => {
      const found = actions.find(([, keys]) => keys.includes(event.key));
      if (!found || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      found[2]();
    };
    byId("arrows-label").hidden = !this.trace.arrows.length;
    byId("type").onchange = byId("tall").onchange = byId("show-arrows").onchange = () => this.layOut();
  }

  bindPointer() {
    this.plot.onpointerdown = event => {
      if (event.button === 0) this.drag = { x: this.pointOf(event).x, view: this.view, moves: event.shiftKey };
    };
    this.plot.onpointermove = event => this.drag || this.explain(event);
    this.plot.onpointerleave = hideTooltip;
    this.plot.ondblclick = () => this.show(0, this.whole);
    addEventListener("pointermove", event => this.drag && this.dragTo(this.pointOf(event).x));
    addEventListener("pointerup", event => this.drag && this.dropAt(this.pointOf(event).x));
    addEventListener("pointercancel", () => this.drag && this.dropAt(this.drag.x));
    this.plot.addEventListener("wheel", event => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoom(2 ** clamp(event.deltaY / 100, -0.5, 0.5), this.timeAt(this.pointOf(event).x));
    }, { passive: false });
  }

  pointOf(event) {
    const box = this.plot.getBoundingClientRect();
    return { x: clamp(event.clientX - box.left, 0, this.width), y: event.clientY - box.top };
  }

  dragTo(x) {
    hideTooltip();
    if (this.drag.moves) this.move((this.drag.x - x) / this.width, this.drag.view);
    else styled(byId("selection"), { left: Math.min(x, this.drag.x) + "px", width: Math.abs(x - this.drag.x) + "px" })
      .hidden = false;
  }

  dropAt(x) {
    const drag = this.drag;
    this.drag = null;
    byId("selection").hidden = true;
    if (!drag.moves && Math.abs(x - drag.x) > 3)
      this.show(this.timeAt(Math.min(x, drag.x)), this.timeAt(Math.max(x, drag.x)));
  }

  explain(event) {
    const { x, y } = this.pointOf(event), time = this.timeAt(x), row = this.rows[Math.floor(y / this.rowHeight)];
    if (!row) return hideTooltip();
    const line = this.lines.find(each => distanceToLine(each, x, y) <= 2), piece = row.pieces[pieceAfter(row, time)];
    if (line) showTooltip(event, this.aboutArrow(line.arrow));
    else if (!piece || piece.from > time) showTooltip(event, [row.name, "no state"]);
    else showTooltip(event, piece.call ? this.aboutCall(row, piece.call) : this.aboutBins(row, piece));
  }

  interval(from, to) {
    const [start, end] = [from, to].map(time => formatSeconds(this.trace.origin + BigInt(time)));
    return `${formatDuration(to - from)}, from ${start} to ${end} s`;
  }

  aboutArrow({ kind, from, to, start, end, size }) {
    return [`${kind}: ${from.name} \u2192 ${to.name}`, this.interval(start, end), size === null ? [] : counted(size, "byte")];
  }

  aboutCall(row, call) {
    const lines = [[swatch(call.state), call.state.name], row.name, this.interval(call.start, call.end)];
    for (let outer = call.parent; outer && lines.length < 7; outer = outer.parent)
      lines.push(["in ", swatch(outer.state), outer.state.name]);
    return lines;
  }

  aboutBins(row, { from, to, parts }) {
    return [row.name, this.interval(from, to),
            ...parts.map(({ state, share }) => [swatch(state), `${Math.round(share * 200) / 2} % ${state.name}`])];
  }
}
