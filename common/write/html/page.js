// The heading and the tables, and the start of it all.

const COLUMNS = [
  ["name", "State"], ["type", "Type"], ["count", "Count"], ["inclusive", "Inclusive"], ["exclusive", "Exclusive"],
  ["min", "Min"], ["median", "Median"], ["p99", "99th pct"], ["max", "Max"],
];
const isText = key => key === "name" || key === "type";

function showHeading(trace) {
  const arrows = trace.traffic.reduce((sum, each) => sum + each.count, 0);
  const facts = [
    `${counted(trace.timelines, "timeline")} in ${counted(trace.ranks, "rank")}` +
      (trace.devices ? `, ${formatCount(trace.devices)} on GPUs` : ""),
    formatDuration(trace.span) + (trace.origin ? ` from ${formatSeconds(trace.origin)} s` : ""),
    counted(trace.stateCount, "state"),
    arrows && counted(arrows, "arrow"),
  ];
  byId("facts").textContent = facts.filter(Boolean).join(" \u00b7 ");
  byId("comment").textContent = trace.comment.join("\n");
  document.title = trace.comment[0] || document.title;
  byId("flaws").append(...trace.flaws.map(flaw => element("li", {}, flaw)));
  byId("flaws-section").hidden = !trace.flaws.length;
  byId("notes").append(...trace.notes.map(note => element("li", {}, note)));
  byId("notes-section").hidden = !trace.notes.length;
  byId("footer").textContent = `Written by ${trace.tool}.${trace.flaws.length ? "" : " No flaws were found."}`;
}

class StateTable {
  constructor(trace) {
    this.trace = trace;
    this.states = [...trace.states];
    this.columns = COLUMNS.filter(([key]) => key !== "type" || trace.types.length > 1);
    this.longest = Math.max(...trace.states.map(state => Number(state.exclusive)), 1);
    this.heads = this.columns.map(([key, title], index) => element("th", { className: isText(key) ? "name" : "" },
      element("button", { onclick: () => this.sortBy(key, this.heads[index]) }, title)));
    byId("table").tHead.rows[0].append(...this.heads);
    byId("filter").oninput = () => this.show(false);
    byId("all-histograms").onclick = () => this.show(true);
    byId("states-section").hidden = byId("histograms-section").hidden = !trace.states.length;
    setNotes("table-notes", [
      trace.unlisted && `Not listed: ${formatCount(trace.unlisted)} more, with less exclusive time; --match selects names.`,
      trace.states.some(state => state.estimated) &&
        `Above a count of ${formatCount(trace.exactCount)}, median and 99th percentile may be up to 0.4 % short.`,
      trace.states.some(state => !state.median) && "A dash: too many names to keep their durations.",
    ]);
    this.show(false);
  }

  sortBy(key, head) {
    const before = head.getAttribute("aria-sort"), rising = before ? before === "descending" : isText(key);
    const valueOf = state => isText(key) ? state[key] : Number(state[key] ?? -1);
    this.states.sort((a, b) => ((valueOf(a) > valueOf(b)) - (valueOf(a) < valueOf(b))) * (rising ? 1 : -1));
    for (const each of this.heads) each.removeAttribute("aria-sort");
    head.setAttribute("aria-sort", rising ? "ascending" : "descending");
    this.show(false);
  }

  cell(state, key) {
    if (isText(key)) return key === "name" ? nameCell(state.name, swatch(state)) : nameCell(state.type);
    if (key === "count") return element("td", {}, formatCount(state.count));
    if (key !== "exclusive") return timeCell(state[key]);
    const share = 100 * Number(state.exclusive) / this.longest;
    return styled(timeCell(state.exclusive), { background: `linear-gradient(270deg, #1f5fae22 ${share}%, #0000 0)` });
  }

  show(allHistograms) {
    const wanted = byId("filter").value.toLowerCase();
    const states = this.states.filter(state => state.name.toLowerCase().includes(wanted));
    byId("table").tBodies[0].replaceChildren(...states.map(state =>
      element("tr", {}, ...this.columns.map(([key]) => this.cell(state, key)))));
    showHistograms(this.trace, states, allHistograms);
  }
}

function showMessages(trace) {
  const kinds = trace.traffic.filter(each => each.count);
  byId("messages-section").hidden = !kinds.length;
  byId("traffic").tBodies[0].append(...kinds.map(({ kind, count, bytes, backward }) => element("tr", {},
    nameCell(kind), element("td", {}, formatCount(count)),
    element("td", { title: bytes ?? "" }, bytes ? formatBytes(Number(bytes)) : "\u2013"),
    element("td", {}, formatCount(backward)))));
  if (kinds.length) showMatrix(trace.matrix);
}

function showBalance(trace) {
  byId("balance-section").hidden = !trace.balance.length;
  byId("balance").tBodies[0].append(...trace.balance.map(row => element("tr", {},
    nameCell(row.what), timeCell(row.min), nameCell(row.minName), timeCell(row.mean), timeCell(row.max),
    nameCell(row.maxName), element("td", {}, `${(row.excess / 10).toFixed(1)} %`))));
}

addEventListener("DOMContentLoaded", () => {
  const trace = loadTrace(byId("data").textContent);
  showHeading(trace);
  new StateTable(trace);
  showMessages(trace);
  showBalance(trace);
  new Chart(trace);
});
