// Saying who someone is: a player of the match, someone from the line-up, or a new name.
import { button, fill, h, segmented } from "../report/dom.js";
import { TEAMS } from "../report/match.js";
import { dialog, form, textBox } from "./feedback.js";

const [VIEWS, FEWEST_FRAMES] = [6, 20];
// Letters that Unicode does not treat as a plain letter with an accent.
const STROKED = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", æ: "ae", þ: "th", ß: "ss" };
const plain = (text) => text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replace(/./gu, (letter) => STROKED[letter] ?? letter);
const labelOf = ({ number, name }) => [number, name].filter((part) => part != null).join(" ").trim();

// A track in parts, so that one of their pictures may show the shirt's number.
function partsOf({ track, first, last }, most) {
  const count = Math.max(1, Math.min(most, Math.floor((last - first) / FEWEST_FRAMES)));
  const at = (index) => Math.round(first + (index * (last - first)) / count);
  return Array.from({ length: count }, (_, index) => ({ track, first: at(index), last: at(index + 1) }));
}

function typedEntry(typed) {
  const [, number, name] = typed.trim().match(/^(?:(\d{1,3})(?:\s+|$))?(.*)$/);
  return { name, number: number ? Number(number) : null };
}

// Those of a team's line-up whom no player is yet. `player` may keep his own.
function unused({ state, review }, team, player) {
  const others = review.players.filter((other) => other.team === team && other !== player);
  const isTaken = ({ name, number }) => others.some((other) => (number != null && other.number != null ? other.number === number : other.name === name));
  return state.line_up.filter((entry) => (entry.team === team || !TEAMS.includes(entry.team)) && !isTaken(entry));
}

// A search box over choices, each {label, content, choose}. Enter takes the first match, or else what was typed.
function searchable(attempt, choices, name, value = "") {
  const [list, box] = [h("div.choices"), textBox({ value, autofocus: true, placeholder: "Type a number or a name", "aria-label": "Number or name", oninput: show })];
  let first;
  function show() {
    const typed = box.value.trim();
    const found = choices().filter(({ label }) => typed === value || ` ${plain(label)}`.includes(` ${plain(typed)}`));
    found.sort((a, b) => b.label.startsWith(`${typed} `) - a.label.startsWith(`${typed} `));
    const isNew = typed && typed !== value && !found.some(({ label }) => label === typed);
    const all = [...found, ...(isNew ? [{ content: h("span", "New: ", h("b", h("bdi", typed))), choose: name(typedEntry(typed)) }] : [])];
    first = typed && typed !== value && all[0];
    fill(list, all.map((choice) => button(choice === first ? ".choice.first" : ".choice", choice.content, () => attempt(choice.choose))));
  }
  show();
  queueMicrotask(() => box.select());
  return { show, element: [form(() => first && attempt(first.choose), box), list] };
}

const entryChoice = (name) => (entry) => ({ label: labelOf(entry), content: h("span.chip", h("i.badge.listed", entry.number ?? ""), h("bdi", entry.name)), choose: name(entry) });

export function chooseWho(page, track, pick) {
  const { match, review } = page;
  let team = TEAMS.includes(track.team) ? track.team : "home";
  dialog(
    "Who is this?",
    (attempt) => {
      const name = ({ name, number }) => (insist) => page.correct({ action: "name", subject: pick, team, name, number, insist });
      const isBusy = ({ id, spans_s }) => id !== track.player && spans_s.some(([from_s, to_s]) => from_s <= pick.time_s && pick.time_s <= to_s);
      const playerChoice = (player) => ({
        label: labelOf(player) || match.nameOf(player.id),
        content: [player.likeness[0] ? page.portrait(player.likeness[0]) : h("i.portrait"), h("span.stack", match.chip(player.id), isBusy(player) && h("small", "Also in the picture"))],
        choose: () => page.correct({ action: "assign", pick, team, player: player.ordinal }),
      });
      const choices = () => [...review.players.filter((player) => player.team === team).sort((a, b) => isBusy(a) - isBusy(b)).map(playerChoice), ...unused(page, team).map(entryChoice(name))];
      const [search, teams] = [searchable(attempt, choices, name), h("div")];
      const showTeams = () => fill(teams, segmented("Team", TEAMS.map((each) => [each, match.teamTitle(each)]), team, (each) => ((team = each), showTeams(), search.show())));
      const recast = (label, request) => button("", label, () => attempt(() => page.correct({ pick, ...request() })));
      showTeams();
      return [
        h("div.subject", partsOf(track, VIEWS / 2).map((part) => page.portrait(part)), h("div.asking", teams, search.element[0])),
        search.element[1],
        h(
          "footer.wrapping",
          recast("Some outfield player", () => ({ action: "recast", team, role: "player" })),
          recast("The goalkeeper", () => ({ action: "recast", team, role: "goalkeeper" })),
          recast("An official", () => ({ action: "recast", team: "official", role: "referee" })),
          track.team && recast("Nobody in the match", () => ({ action: "delete" })),
        ),
      ];
    },
    ".wide",
  );
}

export function namePlayer(page, player) {
  const { match } = page;
  dialog(
    "Name this player",
    (attempt) => {
      const name = ({ name, number }) => (insist) => page.correct({ action: "name", subject: player.ordinal, team: player.team, name, number, insist });
      const search = searchable(attempt, () => unused(page, player.team, player).map(entryChoice(name)), name, labelOf(player));
      const about = h("p.note", match.teamTitle(player.team), ` · ${player.role === "goalkeeper" ? "goalkeeper" : "outfield"}`, !player.seen_s && " · never seen, so known only by his place in the team");
      return [
        h("div.views", player.likeness.flatMap((track) => partsOf(track, VIEWS / player.likeness.length)).map((part) => page.portrait(part))),
        about,
        search.element[0],
        search.element[1],
        labelOf(player) && h("footer", button("", "Remove the name", () => attempt(name({ name: "", number: null })))),
      ];
    },
    ".wide",
  );
}
