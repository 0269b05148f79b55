// The communication matrix: a row for each sender and a column for each receiver.

const PALEST = [208, 225, 245], DEEPEST = [12, 52, 112];

const shade = level => `rgb(${PALEST.map((pale, channel) => pale + (DEEPEST[channel] - pale) * level)})`;
const groupName = ({ first, last, count }) => count > 1 ? `${first} to ${last}` : first;

function paintMatrix({ groups, cells }, size) {
  const measure = byId("measure").value, canvas = byId("cells"), gap = size >= 8 ? 1 : 0;
  const most = cells.reduce((largest, cell) => Math.max(largest, cell[measure]), 0);
  canvas.width = canvas.height = groups.length * size;
  const context = canvas.getContext("2d");
  cells.forEach((cell, index) => {
    context.fillStyle = cell.count ? shade(cell[measure] / (most || 1)) : "#fafbfc";
    context.fillRect(index % groups.length * size, Math.floor(index / groups.length) * size, size - gap, size - gap);
  });
  byId("scale").replaceChildren("0", styled(element("span"), { background: `linear-gradient(90deg, ${shade(0)}, ${shade(1)})` }),
                                measure === "bytes" ? formatBytes(most) : counted(most, "message"));
}

function explainCell({ groups, cells }, size, event) {
  const box = byId("cells").getBoundingClientRect();
  const place = offset => clamp(Math.floor(offset / size), 0, groups.length - 1);
  const from = place(event.clientY - box.top), to = place(event.clientX - box.left);
  const { count, bytes } = cells[from * groups.length + to];
  showTooltip(event, [`${groupName(groups[from])} \u2192 ${groupName(groups[to])}`,
                      `${counted(count, "message")}, ${formatBytes(bytes)}`]);
}

function showMatrix(matrix) {
  const { groups, cells, parties } = matrix, size = clamp(Math.floor(520 / groups.length), 4, 44);
  const label = group => element("div", { title: groupName(group) }, group.first);
  byId("senders").append(...spacedLabels(groups, size, "height", label));
  byId("receivers").append(...spacedLabels(groups, size, "width", label));
  const largest = Math.max(...groups.map(group => group.count));
  setNotes("matrix-notes", ["Senders are rows and receivers are columns.",
                            largest > 1 && `Each stands for up to ${formatCount(largest)} ${parties}.`]);
  byId("measure").value = cells.some(cell => cell.bytes) ? "bytes" : "count";
  byId("measure").onchange = () => paintMatrix(matrix, size);
  byId("cells").onpointermove = event => explainCell(matrix, size, event);
  byId("cells").onpointerleave = hideTooltip;
  paintMatrix(matrix, size);
}
