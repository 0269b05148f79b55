// One histogram for each state and kind of timeline that has it.

const FIRST_HISTOGRAMS = 12;

function histogramBar(state, { start, width, bars }, index) {
  const from = start + index * width, count = bars[index];
  const height = (count ? Math.max(100 * count / Math.max(...bars), 2) : 0) + "%";
  return element("div", {
    onpointermove: event =>
      showTooltip(event, [counted(count, "call"), `from ${formatDuration(from)}, below ${formatDuration(from + width)}`]),
    onpointerleave: hideTooltip,
  }, styled(element("span"), { height, background: state.colour }));
}

// A few bars stay narrow, in the middle of an axis that is wider than they are.
function padded(histogram) {
  const { start, width, bars } = histogram, missing = Math.max(8 - bars.length, 0);
  const before = Math.min(missing >> 1, Math.floor(start / width));
  const zeros = count => Array(count).fill(0);
  return { ...histogram, start: start - before * width, bars: [...zeros(before), ...bars, ...zeros(missing - before)] };
}

function histogramFigure(state, where, histogram) {
  const { start, width, bars, median, count, shorter, longer } = histogram, length = bars.length * width;
  const line = styled(element("i"), { left: 100 * (median - start) / length + "%" });
  const note = (...texts) => element("div", { className: "note" }, ...texts.map(text => element("span", {}, text)));
  const trimmed = [shorter && `${formatCount(shorter)} shorter`, longer && `${formatCount(longer)} longer`];
  return element("figure", {},
    element("figcaption", { title: state.name }, swatch(state), state.name),
    note(where + counted(count, "call"), `median ${formatDuration(median)}`),
    element("div", { className: "bars" }, ...bars.map((each, index) => histogramBar(state, histogram, index)), line),
    note(formatDuration(start), formatDuration(start + length)),
    note(shorter || longer ? `Trimmed: ${trimmed.filter(Boolean).join(", ")}` : ""));
}

// Until all are asked for, states with a call or two make way for those that have a shape to show.
function showHistograms(trace, states, all) {
  const every = states.flatMap(state => ["cpu", "gpu"].filter(on => state[on]).map(on => ({ state, on })));
  const isFlat = ({ state, on }) => state[on].count <= 2;
  const first = new Set([...every].sort((a, b) => isFlat(a) - isFlat(b)).slice(0, FIRST_HISTOGRAMS));
  const shown = every.filter(each => all || first.has(each));
  byId("histograms").replaceChildren(...shown.map(({ state, on }) =>
    histogramFigure(state, trace.devices ? on.toUpperCase() + ", " : "", padded(state[on]))));
  byId("all-histograms").hidden = shown.length === every.length;
  byId("all-histograms").textContent = `Show all ${formatCount(every.length)}`;
}
