// Every event, in a list that filters. A click plays it.
import { button, counted, empty, h, select, tickBox, words } from "./dom.js";
import { TEAMS } from "./match.js";

const PAGE_ROWS = 200;
const JOINING_WORDS = { pressure: "on", turnover: "to" };
const RESTARTS = ["throw_in", "goal_kick", "corner", "free_kick", "kick_off", "penalty"];
const kinds = (match) => ({
  "All events": () => true,
  Passes: (event) => match.isPass(event),
  Shots: (event) => match.isShot(event),
  "All restarts": ({ type }) => RESTARTS.includes(type),
  ...Object.fromEntries([...RESTARTS, "turnover", "pressure", "carry"].map((kind) => [`${words(kind)}s`.replace(/ys$/, "ies"), ({ type }) => type === kind])),
});

const people = (match, { type, team, player, to_player, outcome }) => {
  const joint = JOINING_WORDS[type] ?? (outcome === "complete" ? "to" : "then");
  return [player ? match.nameOf(player) : match.teams[team], to_player && `${joint} ${match.nameOf(to_player)}`].filter(Boolean).join(" ");
};

export function describe(match, event) {
  return [match.when(match.at(event)), words(event.type), people(match, event), event.outcome && words(event.outcome)].filter(Boolean).join(" · ");
}

// The app gives `tools`: a button for the list, and one for each event.
export const eventsTab = (tools) => ({
  id: "events",
  title: "Events",
  isOnStage: true,
  draw(page) {
    const { match, choices } = page;
    const { kind = "All events", who = "", period, unsure = false, rows = PAGE_ROWS } = choices;
    const choose = (more) => page.choose({ ...more, rows: PAGE_ROWS });
    const isTheirs = (event) => !who || [event.team, event.player, event.to_player].includes(who);
    const pool = unsure ? match.events.filter((event) => !period || event.period === period) : match.likelyEvents(period);
    const found = pool.filter(kinds(match)[kind]).filter(isTheirs);
    const subjects = [["", "Everyone"], ...TEAMS.map((team) => [team, match.teams[team]]), ...match.players.map(({ id }) => [id, match.fullName(id)])];
    const periods = [[0, "All periods"], ...match.periods.map(({ number }) => [number, `Period ${number}`])];
    const item = (event) => {
      const notes = [event.outcome && words(event.outcome), event.inferred && "not shown", event.confidence < match.event_words.likely && "unsure"];
      const line = [
        h("time", match.when(match.at(event))),
        h("i.swatch", { style: match.paint(event.team), title: match.teams[event.team] }),
        h("span.what", h("b", words(event.type)), h("bdi", people(match, event))),
        h("span.note", notes.filter(Boolean).join(", ")),
      ];
      const play = () => (page.choose({ event }), page.playEvent(event));
      return h("li", { "aria-current": event === choices.event && "true" }, button(".plain.event", line, play), tools?.forEvent(event));
    };
    return [
      h(
        "div.filters.pinned",
        select("Kind of event", Object.keys(kinds(match)).map((each) => [each, each]), kind, (kind) => choose({ kind })),
        select("Team or player", subjects, who, (who) => choose({ who })),
        match.periods.length > 1 && select("Period", periods, period, (period) => choose({ period })),
        h("div.tally", h("span.note", counted(found.length, "event")), tickBox("Unsure ones too", unsure, (unsure) => choose({ unsure })), tools?.forList()),
      ),
      found.length ? h("ol.list", found.slice(0, rows).map(item)) : empty("No such events"),
      found.length > rows && button(".more", "Show more", () => page.choose({ rows: rows + PAGE_ROWS })),
    ];
  },
});
