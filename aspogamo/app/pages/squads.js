// Both teams' players with their pictures, to be named.
import { button, card, clock, empty, h, icon } from "../report/dom.js";
import { TEAMS } from "../report/match.js";
import { dialog, form, submit } from "./feedback.js";
import { lineUpFields } from "./line_up.js";
import { namePlayer } from "./naming.js";

export const squads = {
  id: "squads",
  title: "Squads",
  draw(page) {
    const { match, review, state } = page;
    if (state.results && !state.can_correct) return h("section.card", empty("These results hold no tracks of a video", "Type the names into players.csv in their folder."));
    if (!review.players) return h("section.card", empty("Preparing the tracks…"));
    const reopen = () => Object.assign(page.choices, { checking: "questions", reopened: "teams" });
    return [
      h(
        "div.filters",
        h("span.note", "Click a player to name him. Names reach the report and every export."),
        button("", state.line_up.length ? "Edit the line-up…" : "Give a line-up…", () => editLineUp(page)),
        h("a.button", { href: page.address("check"), onclick: reopen }, "Teams and kits…"),
      ),
      TEAMS.map((team) => card(match.teamTitle(team), "", h("div.squad", review.players.filter((player) => player.team === team).map((player) => tile(page, player))))),
    ];
  },
};

function tile(page, player) {
  const { match } = page;
  const [track] = player.likeness;
  const isNamed = player.name || player.number != null;
  const content = [track ? page.portrait(track) : h("i.portrait"), h("i.badge", { style: match.paint(player.team, player.role) }, match.badge(player.id)), h(isNamed ? "b" : "span.unnamed", h("bdi", match.nameOf(player.id)))];
  const watch = () => page.showMoment((track.from_s + track.to_s) / 2, player.id);
  const seen = track ? button(".plain.note", [icon("play"), `${clock(player.seen_s)} seen`], watch, { title: "Show him in the video" }) : h("span.note", "Never seen");
  return h("div.member", { "data-player": player.id }, button(".plain", content, () => namePlayer(page, player)), seen);
}

function editLineUp(page) {
  const { match, state } = page;
  const fields = lineUpFields(state.line_up, match.teams, () => match.teams);
  const save = (attempt) => form(() => attempt(() => page.send("line-up", fields.typed())), fields.element, h("footer", submit("Save")));
  dialog("The line-up", save, ".wide");
}
