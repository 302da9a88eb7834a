// Building the page. Text only ever becomes text nodes, so a name can never be markup.
const ICONS = {
  play: "M7 4.5v15l12-7.5z",
  pause: "M8 5v14M16 5v14",
  back: "M15 5l-7 7 7 7",
  on: "M9 5l7 7-7 7",
  close: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  tick: "M5 12.5l4.5 4.5L19 7.5",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 010 10h-3",
  pencil: "M4 20l1-4L16 5l3 3L8 19z",
  folder: "M3 6h6l2 2h10v11H3z",
  film: "M3 6h13v12H3zM16 10l5-3v10l-5-3",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  up: "M12 19V5M6 11l6-6 6 6",
};

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.entries(value).forEach(([key, each]) => element.style.setProperty(key, each));
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

// Replaces an element's children. Lists are flattened, and false, null and "" are nothing.
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

// `kind` is a tag with any classes, as "p.note".
function builder(create) {
  return (kind, ...rest) => {
    const [tag, ...classes] = kind.split(".");
    const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
    const element = filled(create(tag), attributes, rest);
    element.classList.add(...classes);
    return element;
  };
}

export const h = builder((tag) => document.createElement(tag));
export const svg = builder((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
export const icon = (name) => svg(`svg.icon.icon-${name}`, { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
export const button = (kind, label, onclick, attributes = {}) => h(`button${kind}`, { type: "button", onclick, ...attributes }, label);
export const iconButton = (name, title, onclick) => button(".quiet.square", icon(name), onclick, { title, "aria-label": title });
export const empty = (title, text) => h("div.empty", h("b", title), text && h("p", text));

export function card(title, note, ...children) {
  return h("section.card", h("header", h("h2", title), note && h("p.note", note)), children);
}

// `options` are [value, label] pairs.
export function segmented(label, options, chosen, onChoice) {
  const each = ([value, text]) => button("", text, () => onChoice(value), { "aria-pressed": String(value === chosen) });
  return h("div.segmented", { role: "group", "aria-label": label }, options.map(each));
}

export function select(label, options, chosen, onChoice) {
  const onchange = ({ target }) => onChoice(options[target.selectedIndex][0]);
  return h("select", { "aria-label": label, onchange }, options.map(([value, text]) => h("option", { selected: value === chosen }, text)));
}

export function tickBox(label, checked, onChoice) {
  return h("label.tick", h("input", { type: "checkbox", checked, onchange: ({ target }) => onChoice(target.checked) }), label);
}

export function clock(timeS, decimals = 0) {
  const steps = Math.floor(Math.max(timeS, 0) * 10 ** decimals + 1e-3);
  const seconds = (steps / 10 ** decimals) % 60;
  return `${Math.floor(steps / 10 ** decimals / 60)}:${seconds.toFixed(decimals).padStart(decimals ? 3 + decimals : 2, "0")}`;
}

export function figure(value, decimals = 0) {
  return value == null ? "–" : value.toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

export const percent = (share) => (Number.isFinite(share) ? `${Math.round(100 * share)}%` : "–");
export const words = (term) => term.charAt(0).toUpperCase() + term.slice(1).replaceAll("_", " ");
export const counted = (count, thing, things = `${thing}s`) => `${figure(count)} ${count === 1 ? thing : things}`;
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
