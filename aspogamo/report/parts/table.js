// A table that sorts by any column, and becomes a list of cards on a phone.
import { button, fill, h } from "./dom.js";

// A column has a `title`, a `value` for each row, and perhaps `show`, `unit` and `hint`. `order` keeps the user's choice.
export function table(columns, rows, order, onRow) {
  const element = h("table.table");
  function draw() {
    const { value } = columns[order.column];
    const compare = (a, b) => (typeof a === "string" ? a.localeCompare(b, undefined, { numeric: true }) : a - b);
    const sorted = rows.toSorted((a, b) => (value(a) == null) - (value(b) == null) || (value(a) == null || value(b) == null ? 0 : order.sign * compare(value(a), value(b))));
    const heading = ({ title, unit, hint }, column) => {
      const sort = () => {
        Object.assign(order, { column, sign: column === order.column ? -order.sign : column ? -1 : 1 });
        draw();
        element.querySelectorAll("thead button")[column].focus();
      };
      const sorting = column === order.column && (order.sign > 0 ? "ascending" : "descending");
      return h("th", { "aria-sort": sorting, title: hint }, button(".plain", [title, unit && h("small", `(${unit})`)], sort));
    };
    const cell = (row) => ({ title, unit, show, value }) => h("td", { "data-title": unit ? `${title}, ${unit}` : title }, (show ?? value)(row));
    const line = (row) => {
      const actions = onRow && { tabindex: 0, onclick: () => onRow(row), onkeydown: ({ key }) => key === "Enter" && onRow(row) };
      return h("tr", actions ?? {}, columns.map(cell(row)));
    };
    fill(element, h("thead", h("tr", columns.map(heading))), h("tbody", sorted.map(line)));
  }
  draw();
  return element;
}
