// For printing, the page is drawn again in the light theme, at the width that print.css gives it on paper.
import { splitTooLong } from "./dom.js";
import { view } from "./view.js";

export const isPrinting = () => document.documentElement.classList.contains("printing");

function setPrinting(printing) {
  document.documentElement.classList.toggle("printing", printing);
  view.refresh("theme", "width");
  // The paper is laid out before any observer has seen its width.
  splitTooLong([...document.querySelectorAll("#flame .clipped:not(.split)")]);
}

addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
