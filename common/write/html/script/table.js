// A table that sorts by any column. A column is { title, valueOf, show }, and may have:
//   isText    it is set left, and sorts upwards first
//   exactOf   a row's text for the title of its cell
//   colour    that of its part of the bars
//   drawn     it is a picture, and does not sort
//   wraps     it is a sentence, and does not sort
import { byId, clipped, element, meter, swatch } from "./dom.js";
import { DASH, exactDuration, formatCount, formatPercent, formatSeconds, nanosecondsOf, roundBytes } from "./format.js";
import { largestOf } from "./numbers.js";
import { view } from "./view.js";

const FIRST_ROWS = 100;

function numberColumn(title, numberOf, format, formatTitle) {
  const known = row => numberOf(row) !== null && numberOf(row) !== undefined;
  return {
    title,
    valueOf: row => (known(row) ? Number(numberOf(row)) : -Infinity),
    show: row => (known(row) ? format(numberOf(row)) : DASH),
    exactOf: formatTitle && (row => (known(row) ? formatTitle(numberOf(row)) : "")),
  };
}

export const countColumn = (title, countOf) => numberColumn(title, countOf, formatCount);
export const bytesColumn = (title, bytesOf) => numberColumn(title, bytesOf, formatCount, roundBytes);
export const percentColumn = (title, shareOf) => numberColumn(title, shareOf, formatPercent);
export const timeColumn = (title, secondsOf) =>
  numberColumn(title, secondsOf, formatSeconds, seconds => exactDuration(nanosecondsOf(seconds)));

// `partsOf` may give a row's elements in place of its plain name.
export function nameColumn(title, nameOf, partsOf = row => [clipped(nameOf(row))]) {
  return { title, isText: true, valueOf: nameOf, show: row => element("div", { className: "named" }, ...partsOf(row)) };
}

export const meaningColumn = { title: "Meaning", wraps: true, show: row => row.meaning };

// `partsOf` gives a list of { amount, colour }. The longest row fills the column.
export function barColumn(rows, partsOf) {
  const longest = largestOf(rows, row => partsOf(row).reduce((sum, part) => sum + Number(part.amount), 0)) || 1;
  const show = row => meter(...partsOf(row).map(({ amount, colour }) => ({ share: amount / longest, colour })));
  return { title: "", drawn: true, show };
}

const canSort = column => !column.drawn && !column.wraps;
const styleOf = column => (column.isText ? "name" : column.drawn ? "drawn" : column.wraps ? "sentence" : "");

export const NATURAL_ORDER = new Intl.Collator("en-US", { numeric: true });
const compareValues = (a, b) => (typeof a === "string" ? NATURAL_ORDER.compare(a, b) : (a > b) - (a < b));

export class Table {
  // The rows come in the order of the column `sorted`, if one is named. `onShow` gets them as they are shown.
  // `search` is { field, noun, nameOf }: the id of a text field, which is its key in the view too, keeps the rows
  // whose names hold its text. A `fixed` table does not sort.
  constructor(id, { heading, columns, rows, sorted, onShow, search, fixed }) {
    Object.assign(this, {
      rows,
      onShow,
      search,
      columns: columns.filter(Boolean),
      key: `sort-${id}`,
      limit: FIRST_ROWS,
    });
    this.given = this.columns.find(column => column.title === sorted);
    this.heads = this.columns.map(column =>
      element(
        "th",
        { className: styleOf(column), scope: "col" },
        column.colour && swatch(column.colour),
        fixed || !canSort(column)
          ? column.title
          : element("button", { className: "plain", onclick: () => this.sortBy(column) }, column.title),
      ),
    );
    this.body = element("tbody");
    const table = element("table", {}, element("thead", {}, element("tr", {}, ...this.heads)), this.body);
    this.scroller = element("div", { className: "scroll" }, table);
    Object.assign(byId(id), { className: "table", hidden: !rows.length });
    byId(id).append(...[heading && element("h3", {}, heading), this.scroller].filter(Boolean));
    view.locate(this.key, byId(id).closest("section"));
    if (search) view.bind(byId(search.field), search.field);
    view.watch([this.key, search?.field], () => this.scroller.scrollTo({ top: 0 }));
    view.watch([this.key, search?.field, "exact"], () => this.show());
  }

  // The view has a column's title, after a minus sign if the order is falling.
  get order() {
    const text = view.get(this.key) ?? "",
      column = this.columns.find(each => text && canSort(each) && each.title === text.replace(/^-/, ""));
    return column
      ? { column, rising: text[0] !== "-", chosen: true }
      : { column: this.given, rising: this.given?.isText };
  }

  sortBy(column) {
    const rising = column === this.order.column ? !this.order.rising : column.isText;
    view.set({ [this.key]: (rising ? "" : "-") + column.title });
  }

  setRows(rows, sorted) {
    this.rows = rows;
    this.given = this.columns.find(column => column.title === sorted);
    this.show();
  }

  rowElement(row) {
    return element(
      "tr",
      {},
      ...this.columns.map(column => {
        const cell = element("td", { className: styleOf(column) }, column.show(row));
        if (column.exactOf) cell.title = column.exactOf(row);
        return cell;
      }),
    );
  }

  remark(...content) {
    return element("tr", {}, element("td", { className: "empty", colSpan: this.columns.length }, ...content));
  }

  show() {
    const { column, rising, chosen } = this.order,
      direction = rising ? 1 : -1;
    const text = (this.search && view.get(this.search.field)) ?? "",
      rows = this.rows.filter(row => !text || this.search.nameOf(row).toLowerCase().includes(text.toLowerCase()));
    if (chosen) rows.sort((a, b) => direction * compareValues(column.valueOf(a), column.valueOf(b)));
    for (const head of this.heads) head.removeAttribute("aria-sort");
    this.heads[this.columns.indexOf(column)]?.setAttribute("aria-sort", rising ? "ascending" : "descending");
    this.body.replaceChildren(...rows.slice(0, this.limit).map(row => this.rowElement(row)));
    if (text && !rows.length) this.body.append(this.remark(`No ${this.search.noun} has "${text}" in its name.`));
    if (rows.length > this.limit)
      this.body.append(
        this.remark(
          `These are the first ${this.limit} of ${formatCount(rows.length)} rows. `,
          element("button", { onclick: () => this.showAll() }, "Show all"),
        ),
      );
    this.onShow?.(rows);
  }

  // The focus goes from the button to the first new row.
  showAll() {
    this.limit = Infinity;
    this.show();
    Object.assign(this.body.children[FIRST_ROWS], { tabIndex: -1 }).focus();
  }
}
