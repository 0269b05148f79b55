// Where a name that does not fit loses its letters. That is its middle, unless another name would then look the same.
import { groupBy } from "./numbers.js";

const END_LETTERS = 5; // About so many are in sight at each end of a name in a narrow column.
const WORD_REACH = 4; // Letters by which a cut moves back to the start of its word.

let namesByEnds = new Map();

const endsOf = letters => [...letters.slice(0, END_LETTERS), ...letters.slice(-END_LETTERS)].join("");

export function learnNames(names) {
  namesByEnds = groupBy(
    [...new Set(names)].map(name => [...name]),
    endsOf,
  );
}

// The place of the first letter that tells the name from all that have its ends, or -1.
function tellingPlace(letters) {
  const alike = namesByEnds.get(endsOf(letters)) ?? [];
  return Math.max(-1, ...alike.map(other => letters.findIndex((letter, at) => letter !== other[at])));
}

// The `head` keeps its start. The `tail` keeps its end, unless it is `telling`: then its start is what matters.
export function partsOfName(name) {
  const letters = [...name],
    place = tellingPlace(letters),
    telling = place > 0;
  const wordStart = letters.slice(0, place).findLastIndex(letter => /[\W_]/.test(letter)) + 1;
  const cut = !telling ? letters.length >> 1 : place - wordStart <= WORD_REACH ? wordStart : place;
  return { head: letters.slice(0, cut).join(""), tail: letters.slice(cut).join(""), telling };
}
