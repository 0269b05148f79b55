// Labels along an edge of the chart or the matrix. Each points at the middle of its own row.
import { element, splitName, styled } from "./dom.js";
import { roundStep } from "./numbers.js";

const LABEL_HEIGHT = 14; // Pixels.
const ALWAYS_FITS = 8; // Characters.

// The places that get a label: those in `needed`, then as many of `liked` as fit, then others at even steps.
export function labelledPlaces(first, count, size, needed = [], liked = []) {
  const every = size >= LABEL_HEIGHT ? 1 : roundStep(LABEL_HEIGHT / size),
    wanted = [...needed],
    places = [];
  const isClear = place => wanted.every(other => Math.abs(other - place) * size >= LABEL_HEIGHT);
  for (const place of liked) if (place !== undefined && isClear(place)) wanted.push(place);
  for (let place = first; place < first + count; place++)
    if (wanted.includes(place) || (place % every === 0 && isClear(place))) places.push(place);
  return places;
}

export function labelAt(text, edge, pixels, className = "") {
  const label = styled(element("div", { className: `label clipped ${className}`, title: text }, text), {
    [edge]: `${pixels}px`,
  });
  return text.length > ALWAYS_FITS ? splitName(label) : label;
}
