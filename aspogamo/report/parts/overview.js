// The first tab: what can be trusted, the match in figures, the shots, and pictures to check by eye.
import { card, clock, empty, figure, h, percent, svg, words } from "./dom.js";
import { describe } from "./events.js";
import { TEAMS } from "./match.js";
import { key, pitch, placed } from "./pitch.js";

const KITS = { player: "", goalkeeper: "goalkeeper", referee: "" };

export const overview = {
  id: "overview",
  title: "Overview",
  draw: (page) => [
    trust(page),
    page.match.periods.length > 1 && h("div.filters", page.periodChoice()),
    h("div.pair", figures(page), shots(page)),
    kits(page.match),
    samples(page),
  ],
};

function trust(page) {
  const { match } = page;
  const finding = ({ subject, level, word, text }) => h("div.finding", h("h3", subject, h(`span.grade.level-${level}`, word)), h("p", text));
  return h(
    `section.card.trust.level-${match.verdict.level}`,
    h("header", h("div", h("p.eyebrow", h("bdi", match.name), ` · ${clock(match.duration_s)} of positions`), h("h2", match.verdict.title)), page.nextStep?.()),
    h("div.findings", match.trust.map(finding)),
    match.warnings.map((warning) => h("p.notice", warning)),
  );
}

function figures(page) {
  const { match, figures } = page;
  const events = match.likelyEvents(page.choices.period);
  const count = (test) => TEAMS.map((team) => events.filter((event) => event.team === team && test(event)).length);
  const ownedS = TEAMS.map((team) => figures.possession_s[team]);
  const [complete, judged] = [count((event) => match.isPass(event) && event.outcome === "complete"), count((event) => match.isPass(event) && event.outcome)];
  const total = (name) => TEAMS.map((team) => figures.running.filter((row) => row.team === team).reduce((sum, row) => sum + row[name], 0));
  const rows = [
    ["Possession", ownedS.map((seconds) => seconds / (ownedS[0] + ownedS[1])), percent],
    ["Passes", count((event) => match.isPass(event)), figure],
    ["Passes completed", complete.map((each, side) => each / judged[side]), percent],
    ["Shots", count((event) => match.isShot(event)), figure],
    ["Corners", count(({ type }) => type === "corner"), figure],
    ["Pressures", count(({ type }) => type === "pressure"), figure],
    ["Balls lost", count(({ type }) => type === "turnover"), figure],
    ["Distance, km", total("distance_m"), (metres) => figure(metres / 1000, 1)],
  ];
  const row = ([title, values, show]) => {
    const most = Math.max(...values.map((value) => value || 0)) || 1;
    const bar = (side) => h(`span.side.${TEAMS[side]}`, values[side] > 0 && h("i", { style: { ...match.paint(TEAMS[side]), width: percent(values[side] / most) } }));
    return h("div.duel", h("b", show(values[0])), bar(0), h("span", title), bar(1), h("b", show(values[1])));
  };
  const note = `The ball was in play for ${clock(figures.in_play_s)}. Events are found from the tracking, so counts are approximate.`;
  return card("The match", note, h("div.sides", TEAMS.map((team) => match.teamTitle(team))), rows.map(row));
}

function shots(page) {
  const { match } = page;
  const taken = match.likelyEvents(page.choices.period).filter((event) => match.isShot(event) && event.x != null);
  const mark = (shot) => {
    const [{ x, y }, turn] = [match.turned(shot), shot.team === "home" ? 1 : -1];
    const attributes = { transform: placed(turn * x, turn * y), style: match.paint(shot.team), onclick: () => page.playEvent(shot) };
    return svg(`g.shot.${shot.outcome || "unknown"}`, attributes, svg("title", describe(match, shot)), svg("circle", { r: 1 }));
  };
  if (!taken.length) return card("Shots", "", empty("No shots were found"));
  const note = [h("bdi", match.teams.home), " attack to the right. Click a shot to play it."];
  return card("Shots", note, pitch(match, "Shots", {}, taken.map(mark)), key(["ringed", "Goal"], ["dot", "Saved"], ["hollow", "Blocked, wide or unknown"]));
}

function kits(match) {
  const group = ([kit, jpegs]) => {
    const [team, role] = kit.split("_");
    const title = h("h3", h("i.swatch", { style: match.paint(team, role) }), h("bdi", match.teams[team] ?? "Officials"), ` ${KITS[role]}`);
    return h("div.kit", title, h("div.portraits", jpegs.slice(0, role === "player" ? undefined : 2).map((src) => h("img", { src, alt: words(kit) }))));
  };
  const groups = Object.keys(match.paints).filter((kit) => kit in match.portraits).map((kit) => [kit, match.portraits[kit]]);
  return groups.length > 0 && card("Kits", "Each group should wear one kit.", h("div.kits", groups.map(group)));
}

function samples({ match }) {
  const enlarge = ({ currentTarget }) => currentTarget.classList.toggle("large");
  const each = ({ jpeg, time_s }) => h("button.plain", { type: "button", onclick: enlarge }, h("img", { src: jpeg, alt: `The results at ${clock(time_s)}` }), h("span.note", clock(time_s)));
  const note = "The magenta lines should lie on the painted ones. A box is someone seen; a dashed ring is someone estimated. Click to enlarge.";
  return match.samples.length > 0 && card("Sample frames", note, h("div.gallery", match.samples.map(each)));
}
