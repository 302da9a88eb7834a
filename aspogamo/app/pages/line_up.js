// The two squads, typed, pasted or read from a file.
import { button, fill, h } from "../report/dom.js";
import { TEAMS } from "../report/match.js";
import { post } from "./api.js";
import { field } from "./feedback.js";

const EXAMPLE = "1 Ana Müller\n4 Bo Nilsson\n9 Eli Costa";
const line = ({ number, name }) => [number, name].filter((part) => part != null).join(" ");

// `names()` gives the teams' names so far; `onClub(team, name)` learns of one that a file gives.
export function lineUpFields(entries, labels, names, onClub) {
  const boxes = Object.fromEntries(TEAMS.map((team) => [team, h("textarea", { name: `${team}_players`, rows: 7, dir: "auto", spellcheck: "false", placeholder: EXAMPLE })]));
  const note = h("span.note", "One player a line, number first.");

  function show(entries) {
    const clubs = [...new Set(entries.map(({ team }) => team))].filter((team) => team && !TEAMS.includes(team));
    const sides = Object.fromEntries(TEAMS.filter((side) => !entries.some(({ team }) => team === side)).map((side, index) => [clubs[index], side]));
    const sideOf = ({ team }) => (TEAMS.includes(team) ? team : sides[team]);
    for (const team of TEAMS) boxes[team].value = entries.filter((entry) => (sideOf(entry) ?? "home") === team).map(line).join("\n");
    for (const club of clubs.filter((club) => sides[club])) onClub?.(sides[club], club);
    if (!entries.every(sideOf)) fill(note, h("span.trouble", "The file does not give everyone’s team. Move any away players across."));
  }
  async function read() {
    const [file] = picker.files;
    try {
      fill(note, `Read ${file.name}.`);
      show((await post(`line-up?${new URLSearchParams(names())}`, file)).entries);
    } catch (error) {
      fill(note, h("span.trouble", error.message));
    }
    picker.value = "";
  }
  const picker = h("input", { type: "file", accept: ".csv,.txt,.tsv", hidden: true, onchange: read });
  show(entries);
  return {
    element: [h("div.pair", TEAMS.map((team) => field(labels[team], boxes[team]))), h("div.filters", button("", "Read a CSV file…", () => picker.click()), picker, note)],
    typed: () => ({ home: boxes.home.value, away: boxes.away.value }),
  };
}
