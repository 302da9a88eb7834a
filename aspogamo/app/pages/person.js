// The selected track, and all that can be done to it.
import { button, clock, empty, h, percent } from "../report/dom.js";
import { chooseWho } from "./naming.js";

export function shortcut(kind, label, key, onclick, attributes) {
  return button(kind, [label, h("kbd", key.toUpperCase())], onclick, { "data-key": key, ...attributes });
}

// A track beside the others that best stand for its player. A click on one goes there.
export function likenesses(page, track, others) {
  const figure = (each, caption) => button(".plain", h("figure", page.portrait(each), h("figcaption", caption)), () => page.playhead.seek((each.from_s + each.to_s) / 2));
  const known = others.map((other) => figure(other, clock(other.from_s)));
  return h("div.likenesses", figure(track, "This track"), h("div.known", known, h("p.note", known.length ? "The same player at other times" : "There is no other sighting to compare with.")));
}

export function personCard(page) {
  const { match, person, playhead } = page;
  if (!person) return empty("Click a player in the video", "Then say who it is, swap two players, split a track, or mark a substitution.");
  const player = page.review.players?.find(({ id }) => id === person.player);
  const title = player ? match.chip(player.id) : person.team === "official" ? "An official" : person.team ? match.teamTitle(person.team) : "Left out of the results";
  const sureness = person.confirmed ? "You confirmed it." : player && person.doubt >= 0.01 && `${percent(person.doubt)} likely to be someone else.`;
  const edit = (action, more) => () => page.correct({ action, pick: page.pickOf(person), ...more?.() });
  const now = () => ({ time_s: playhead.atS });
  const pair = (action, hint) => () => ((page.pairing = { request: { action, pick: page.pickOf(person) }, hint: `${hint} Esc cancels.` }), page.draw());
  const goTo = (name, key) => button(".plain.link", clock(person[name], 1), () => playhead.seek(person[name]), { "data-key": key, title: `Go there ( ${key} )` });
  const small = (label, key, onclick, title) => shortcut("", label, key, onclick, { title });
  return h(
    "div.question",
    h("div.split", h("h2", title), player && h("span.note", match.teamTitle(player.team))),
    h("p.note", "Followed from ", goTo("from_s", "["), " to ", goTo("to_s", "]"), ". ", sureness),
    h(
      "div.tools",
      likenesses(page, person, []).firstChild,
      h(
        "div.grid",
        shortcut(".primary", "Who is it?", "n", () => chooseWho(page, person, page.pickOf(person))),
        player && small("That’s right", "y", edit("confirm")),
        person.team && [
          small("Swap with…", "w", pair("swap", "Click the player to swap with."), "Two players have each other’s names"),
          small("Same as…", "m", pair("merge", "Click the same person at another time, or in the top view."), "Join this track to another"),
          small("Split here", "c", edit("split"), "The box moves to someone else at this frame"),
          small("Leave out", "x", edit("delete"), "This is nobody in the match"),
        ],
        player && [small("Substituted", "b", edit("substitute", now), "Replaced at this time"), small("Sent off", "o", edit("send_off", now), "Sent off at this time")],
      ),
    ),
  );
}
