// Making elements. What comes from a trace goes in as text, never as markup.
import { partsOfName } from "./names.js";

export const byId = id => document.getElementById(id);

// A child that is false, null or undefined is left out.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(child => child || child === 0));
  return made;
}

export function styled(made, style) {
  Object.assign(made.style, style);
  return made;
}

export const swatch = colour => styled(element("span", { className: "swatch" }), { background: colour });
export const badge = text => element("span", { className: "badge" }, text);
export const option = (value, text) => element("option", { value }, text);
export const percentOf = share => `${100 * share}%`;

// Puts the two parts of a name in elements of their own, so that each can be cut short where it does not fit.
export function splitName(holder) {
  const { head, tail, telling } = partsOfName(holder.textContent);
  holder.classList.add("split");
  holder.replaceChildren(element("span", {}, head), element("span", { className: telling ? "" : "end" }, tail));
  return holder;
}

// A name that fits stays in one piece, since the browser's search cannot find one that is split.
export function splitTooLong(holders) {
  for (const holder of holders.filter(each => each.scrollWidth > each.clientWidth)) {
    tooLongNames.unobserve(holder);
    splitName(holder);
  }
}

const tooLongNames = new ResizeObserver(entries => splitTooLong(entries.map(entry => entry.target)));

// A name that is cut short where it does not fit. With an action, it is a button.
export function clipped(name, action) {
  const made = action
    ? element("button", { className: "plain link clipped", title: name, onclick: action }, name)
    : element("span", { className: "clipped", title: name }, name);
  tooLongNames.observe(made);
  return made;
}

// Parts are { share, colour }, side by side.
export function meter(...parts) {
  return element(
    "div",
    { className: "meter" },
    ...parts.map(({ share, colour }) => styled(element("span"), { width: percentOf(share), background: colour })),
  );
}

export function setNotes(id, notes) {
  byId(id).textContent = notes.filter(Boolean).join(" ");
}

export const themeColour = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

// Clears the canvas, and returns a context that counts in CSS pixels.
export function freshContext(canvas, width, height) {
  const ratio = Math.min(devicePixelRatio, 2),
    context = canvas.getContext("2d");
  canvas.width = Math.max(Math.round(width * ratio), 1);
  canvas.height = Math.max(Math.round(height * ratio), 1);
  context.scale(ratio, ratio);
  return context;
}

export function pointIn(target, event) {
  const box = target.getBoundingClientRect();
  return { x: event.clientX - box.left, y: event.clientY - box.top };
}

// Each action gets the event. A key with Shift is named as "Shift+ArrowLeft", unless it is a character.
export function onKeys(target, actions) {
  target.addEventListener("keydown", event => {
    const action = actions[(event.shiftKey && event.key.length > 1 ? "Shift+" : "") + event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  });
}

// Not for the first layout, which the caller draws itself.
export function onWidthChange(target, action) {
  let width = target.clientWidth;
  new ResizeObserver(() => {
    if (width === target.clientWidth) return;
    width = target.clientWidth;
    requestAnimationFrame(action);
  }).observe(target);
}
