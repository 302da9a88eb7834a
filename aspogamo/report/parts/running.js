// How far and how fast each player ran.
import { card, clock, figure, h, percent, segmented } from "./dom.js";
import { TEAMS } from "./match.js";
import { table } from "./table.js";

const KM_H_PER_M_S = 3.6;
const orders = { home: { column: 3, sign: -1 }, away: { column: 3, sign: -1 } };

export const running = {
  id: "running",
  title: "Running",
  draw(page) {
    const { match, choices, figures } = page;
    const { per90 = false } = choices;
    const { fast_km_h, sprint_km_h } = match.speed_bands;
    const total = (name, title, unit) => {
      const value = (row) => row[per90 ? `${name}_per_90` : name];
      const range = (row) => ["low", "high"].map((end) => figure(row[`${name}_${end}`] * (per90 ? (90 * 60) / row.seconds : 1))).join("–");
      return { title, unit, value, show: (row) => h("span.ranged", figure(value(row)), value(row) != null && h("small", range(row))) };
    };
    const columns = [
      { title: "Player", value: ({ player }) => match.nameOf(player), show: ({ player }) => match.chip(player) },
      { title: "Time", value: ({ seconds }) => seconds, show: ({ seconds }) => clock(seconds) },
      { title: "On camera", value: ({ seen_share }) => seen_share, show: ({ seen_share }) => percent(seen_share) },
      total("distance_m", "Distance", "m"),
      total("fast_m", `Over ${fast_km_h} km/h`, "m"),
      total("sprint_m", `Over ${sprint_km_h} km/h`, "m"),
      total("sprints", "Sprints"),
      { title: "Top speed", unit: "km/h", hint: "On camera only", value: (row) => row.top_speed_m_s, show: ({ top_speed_m_s: top }) => figure(top && top * KM_H_PER_M_S, 1) },
    ];
    const showHeat = ({ team, player }) => {
      Object.assign(choices, { team, player });
      location.hash = page.address("shape");
    };
    const canRate = figures.running.some((row) => row.distance_m_per_90 != null);
    const note = "Totals include time off camera, and the true one is meant to lie in the grey range nine times in ten. A wrong identity gives one player another’s running.";
    return [
      h("div.filters", page.periodChoice(), (canRate || per90) && segmented("Totals", [[false, "Totals"], [true, "Per 90 minutes"]], per90, (per90) => page.choose({ per90 })), h("span.note", note), page.thresholdChoice?.()),
      TEAMS.map((team) => card(match.teamTitle(team), "", table(columns, figures.running.filter((row) => row.team === team), orders[team], showHeat))),
    ];
  },
};
