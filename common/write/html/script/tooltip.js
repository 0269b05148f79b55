// The box that gives the values under the pointer, or at the place that the keys have reached.
import { byId, element, pointIn, styled } from "./dom.js";
import { clamp } from "./numbers.js";

const TOOLTIP_GAP = 14; // Pixels.

// Beside a point of the target. Each line is a text, a list of texts and elements, or false.
export function showTooltip(target, { x, y }, lines) {
  const tooltip = byId("tooltip"),
    page = document.documentElement,
    box = target.getBoundingClientRect();
  tooltip.replaceChildren(...lines.filter(Boolean).map(line => element("div", {}, ...[line].flat())));
  styled(tooltip, { left: 0, top: 0 }).hidden = false;
  const beside = (at, size, room) =>
    clamp(at + TOOLTIP_GAP + size <= room ? at + TOOLTIP_GAP : at - TOOLTIP_GAP - size, 0, room - size) + "px";
  styled(tooltip, {
    left: beside(box.left + x, tooltip.offsetWidth, page.clientWidth),
    top: beside(box.top + y, tooltip.offsetHeight, page.clientHeight),
  });
}

export function hideTooltip() {
  byId("tooltip").hidden = true;
}

// Calls `explain` with the point of the target that is under the pointer, or that is tapped. When the pointer or the
// focus leaves the target, the tooltip goes and `forget` is called. A finger leaves before its click comes.
export function explainPoints(target, explain, forget) {
  const leave = () => {
    hideTooltip();
    forget();
  };
  for (const type of ["pointermove", "click"]) target.addEventListener(type, event => explain(pointIn(target, event)));
  target.onblur = target.onpointerleave = leave;
  target.addEventListener("keydown", event => event.key === "Escape" && forget());
}

addEventListener("keydown", event => event.key === "Escape" && hideTooltip());
addEventListener("pointercancel", hideTooltip); // A finger has begun to scroll.
