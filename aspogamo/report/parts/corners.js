// Where everyone stood at each corner.
import { button, empty, h, icon, segmented, words } from "./dom.js";
import { TEAMS, otherTeam } from "./match.js";
import { arrow, key, marker, pitch } from "./pitch.js";

const [SHOWN_DEPTH_M, SHOWN_WIDTH_M, BEHIND_M] = [29, 56, 2.5];
const IN_THE_BOX = ["goal_area", "penalty_area"];

export const corners = {
  id: "corners",
  title: "Corners",
  draw(page) {
    const { match, choices } = page;
    const { takers = "" } = choices;
    const shown = match.corners.filter(({ team, period }) => (!takers || team === takers) && (!choices.period || period === choices.period));
    const teams = [["", "Both teams"], ...TEAMS.map((team) => [team, match.teamTitle(team)])];
    return [
      h("div.filters", segmented("Taken by", teams, takers, (takers) => page.choose({ takers })), page.periodChoice(), key(["dot", "Seen"], ["hollow", "Estimated"], ["line", "The delivery"])),
      shown.length ? h("div.tiles", shown.map((corner) => tile(page, corner))) : h("section.card", empty("No corners were found")),
    ];
  },
};

// The goal is at the top, as a coach draws it.
function tile(page, { team, kick, side, is_seen, led_to_shot, players }) {
  const { match } = page;
  const inBox = (side) => players.filter((each) => each.team === side && each.role === "player" && IN_THE_BOX.includes(each.zone)).length;
  const marks = players.map(({ player, x, y, visible, ...rest }) => marker(match, { id: player, ...rest }, { x, y, seen: visible === 1, size: 0.5 }));
  const delivery = kick.x != null && kick.end_x != null && arrow("", kick, "The delivery");
  const diagram = pitch(match, "The set-up", {}, delivery, marks);
  diagram.setAttribute("viewBox", [-SHOWN_WIDTH_M / 2, -match.pitch.length_m / 2 - BEHIND_M, SHOWN_WIDTH_M, SHOWN_DEPTH_M + BEHIND_M].join(" "));
  diagram.classList.add("turned", "close-up");
  const notes = [side && `From the ${side}`, is_seen ? `${inBox(team)} against ${inBox(otherTeam(team))} in the box` : "Not shown, so all are estimates", led_to_shot ? "Led to a shot" : kick.outcome && words(kick.outcome)];
  const play = button(".quiet", [icon("play"), match.when(match.at(kick))], () => page.playEvent(kick), { title: "Play this corner" });
  return h("section.card", h("header.split", h("h2", match.teamTitle(team)), play), diagram, h("p.note", notes.filter(Boolean).join(" · ")));
}
