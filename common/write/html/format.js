// Numbers as text, and text as elements. What comes from a trace is never read as markup.

const TIME_UNITS = [["s", 9], ["ms", 6], ["\u00b5s", 3], ["ns", 0]];

const byId = id => document.getElementById(id);
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
const formatCount = count => count.toLocaleString("en-US");
const counted = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

function timeUnit(nanoseconds) {
  return TIME_UNITS.find(([, digits]) => Math.abs(Number(nanoseconds)) >= 10 ** digits) ?? TIME_UNITS[3];
}

// A BigInt over 10^digits, without rounding: the decimals that are zero go, down to `fewest`.
function formatDecimal(number, digits, fewest = 0) {
  const text = (number < 0n ? -number : number).toString().padStart(digits + 1, "0");
  const point = text.length - digits, fraction = text.slice(point).replace(/0+$/, "").padEnd(fewest, "0");
  return (number < 0n ? "-" : "") + text.slice(0, point) + (fraction ? "." + fraction : "");
}

const formatSeconds = nanoseconds => formatDecimal(BigInt(nanoseconds), 9);

function formatDuration(nanoseconds) {
  const [unit, digits] = timeUnit(nanoseconds), amount = Number(nanoseconds) / 10 ** digits;
  return `${amount >= 1000 ? formatCount(Math.round(amount)) : Number(amount.toPrecision(4))} ${unit}`;
}

function formatBytes(bytes) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
  const power = Math.max(units.findLastIndex((unit, index) => bytes >= 1024 ** index), 0);
  return `${Number((bytes / 1024 ** power).toPrecision(4))} ${units[power]}`;
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function styled(made, style) {
  Object.assign(made.style, style);
  return made;
}

const swatch = state => styled(element("span", { className: "swatch" }), { background: state.colour });
const nameCell = (name, ...before) => element("td", { className: "name", title: name }, ...before, name);
const timeCell = time => time === undefined ? element("td", {}, "\u2013")
  : element("td", { title: formatSeconds(time) + " s" }, formatDuration(time));

function setNotes(id, notes) {
  byId(id).textContent = notes.filter(Boolean).join(" ");
}

// A label for every item, or for every few where they are too thin. Each gets a `size` in pixels.
function spacedLabels(items, size, dimension, labelOf) {
  const every = Math.ceil(14 / size), labels = [];
  for (let at = 0; at < items.length; at += every) {
    const room = Math.min(every, items.length - at) * size;
    const label = room >= 12 ? labelOf(items[at]) : element("div");
    labels.push(styled(label, { [dimension]: room + "px", lineHeight: Math.max(size, 12) + "px" }));
  }
  return labels;
}

// Each line is a text, or a list of texts and elements.
function showTooltip(event, lines) {
  const tooltip = byId("tooltip"), page = document.documentElement;
  tooltip.replaceChildren(...lines.map(line => element("div", {}, ...[line].flat())));
  styled(tooltip, { left: 0, top: 0 }).hidden = false;
  const beside = (at, size, room) => Math.max(at + 14 + size <= room ? at + 14 : at - 14 - size, 0) + "px";
  styled(tooltip, {
    left: beside(event.clientX, tooltip.offsetWidth, page.clientWidth),
    top: beside(event.clientY, tooltip.offsetHeight, page.clientHeight),
  });
}

function hideTooltip() {
  byId("tooltip").hidden = true;
}
