// A team's shape with the ball and without it, and its heat map.
import { card, clock, empty, figure, h, svg, tickBox } from "./dom.js";
import { heatMap } from "./heat_map.js";
import { marker, pitch } from "./pitch.js";
import { table } from "./table.js";

const PHASES = { in_possession: "With the ball", out_of_possession: "Without the ball" };
const ZONES = { own_third: "own third", middle_third: "middle third", final_third: "final third" };
const MEASURES = {
  line_height: ["Line height", "From the team's goal line to its deepest outfield player"],
  length: ["Length", "From the deepest outfield player to the furthest forward"],
  width: ["Width", "Between the widest outfield players"],
  compactness: ["Spread", "The outfield players' mean distance from their centre"],
};
const ELEVEN = 11;
const order = { column: 0, sign: 1 };
const measured = (shape, name, unit = "") => [figure(shape[`${name}_m`]), unit, h("small", ` ±${figure(Math.max(1, shape[`${name}_error_m`]))}`)];

export const shape = {
  id: "shape",
  title: "Shape",
  draw(page) {
    const { match, choices } = page;
    const heatChoices = h("div.filters", page.playerChoice("Outfield players"), tickBox("Only where seen", choices.onlySeen, (onlySeen) => page.choose({ onlySeen })));
    return [
      h("div.filters", page.teamChoice(), page.periodChoice(), h("span.note", "Attacking to the right")),
      h("div.pair", Object.keys(PHASES).map((phase) => phaseCard(page, phase))),
      h("div.pair", card("Heat map", "Brighter is more time.", heatChoices, heatMap(match, choices)), zones(page)),
    ];
  },
};

function phaseCard({ match, choices, figures }, phase) {
  const isWanted = (row) => row.team === choices.team && row.phase === phase;
  const places = figures.places.filter(isWanted).sort((a, b) => b.seconds - a.seconds).slice(0, ELEVEN);
  const shape = figures.shapes.find((row) => isWanted(row) && row.zone === "all");
  if (!places.length) return card(PHASES[phase], "", empty("This phase was not seen"));
  const player = ({ player, x, y }) => marker(match, match.byId.get(player), { x, y, caption: match.byId.get(player).name.split(" ").at(-1) });
  const { length_m, width_m } = match.pitch;
  const block = shape && svg("rect.block", { x: shape.line_height_m - length_m / 2, y: -width_m / 2, width: shape.length_m, height: width_m });
  const figureOf = ([name, [title, hint]]) => h("div", { title: hint }, h("dd", measured(shape, name, " m")), h("dt", title));
  return card(
    PHASES[phase],
    `Mean positions over ${clock(places[0].seconds)}${shape ? ". The band runs from the back line to the front." : ""}`,
    pitch(match, PHASES[phase], { under: block }, places.map(player)),
    shape ? h("dl.figures", Object.entries(MEASURES).map(figureOf)) : h("p.note", "Too few players were seen to measure the shape."),
  );
}

function zones({ choices, figures }) {
  const rows = figures.shapes.filter(({ team, zone }) => team === choices.team && zone in ZONES);
  const columns = [
    { title: "Phase", value: (row) => rows.indexOf(row), show: ({ phase, zone }) => h("span.stack", PHASES[phase], h("small", ZONES[zone])) },
    { title: "Time", value: ({ seconds }) => seconds, show: ({ seconds }) => clock(seconds) },
    ...Object.entries(MEASURES).map(([name, [title, hint]]) => ({ title, hint, value: (row) => row[`${name}_m`], show: (row) => measured(row, name) })),
  ];
  const note = "In metres. The true mean is meant to lie within ± nine times in ten.";
  return card("By where the ball is", note, rows.length ? table(columns, rows, order) : empty("Too few players were seen"));
}
