// The pitch from above, in metres from the centre spot. SVG's y points down, so every y is negated here.
import { h, svg } from "./dom.js";

const ARROW_HEAD_M = 1.5;

// `under` lies below the markings.
export function pitch(match, label, { under }, ...marks) {
  const { length_m, width_m, margin_m, markings } = match.pitch;
  const [right, bottom] = [length_m / 2 + margin_m, width_m / 2 + margin_m];
  const viewBox = [-right, -bottom, 2 * right, 2 * bottom].join(" ");
  return svg("svg.pitch", { viewBox, role: "img", "aria-label": label }, svg("g.ground", under, svg("path.markings", { d: markings }), marks));
}

export const placed = (x, y) => `translate(${x.toFixed(2)} ${(-y).toFixed(2)})`;

// A keeper is a square in his own colour, edged with his team's. Someone estimated is hollow.
export function marker(match, { id, team, role }, { x, y, seen = true, size = 1, caption, ...attributes }) {
  const body = role === "goalkeeper" ? svg("rect.body", { x: -0.92, y: -0.92, width: 1.84, height: 1.84, rx: 0.4 }) : svg("circle.body", { r: 1 });
  const badge = id ? match.badge(id) : "?";
  const style = { ...match.paint(team, role), "--size": size };
  return svg(
    `g.marker.${role}${seen ? "" : ".estimated"}`,
    { transform: placed(x, y), style, "data-player": id, ...attributes },
    id && svg("title", match.fullName(id)),
    svg("g.upright", svg("circle.halo", { r: 1.5 }), body, svg(badge.length > 2 || badge === "GK" ? "text.long" : "text", { dy: ".36em" }, badge), caption && svg("text.caption", { y: 2.15 }, caption)),
  );
}

export function arrow(kind, { x, y, end_x, end_y }, title, attributes) {
  const heading = Math.atan2(end_y - y, end_x - x);
  const barb = (turn) => `${end_x - ARROW_HEAD_M * Math.cos(heading + turn)},${ARROW_HEAD_M * Math.sin(heading + turn) - end_y}`;
  const d = `M${x},${-y}L${end_x},${-end_y}M${barb(0.4)}L${end_x},${-end_y}L${barb(-0.4)}`;
  return svg(`g.arrow${kind}`, attributes, svg("title", title), svg("path.reach", { d }), svg("path", { d }));
}

// Pairs of a sample's class and its meaning.
export const key = (...entries) => h("ul.key", entries.map(([kind, text]) => h("li", kind && h(`i.${kind}`), text)));
