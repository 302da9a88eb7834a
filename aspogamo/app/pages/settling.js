// The questions that are asked once: which kit is which team, where the periods lie, and what counts as fast.
import { button, clock, h, iconButton } from "../report/dom.js";
import { TEAMS, otherTeam } from "../report/match.js";
import { dialog, field, form, submit, textBox } from "./feedback.js";

const STILL_LEAD_S = 1; // into a period, so that its pictures show play

async function answer(page, question, settings) {
  document.activeElement.blur();
  await page.send("answer", { question, ...settings });
  page.choose({ reopened: null, kits: null, periods: null });
}

export function teamsQuestion(page) {
  const { match, choices } = page;
  const draft = (choices.kits ??= { homeKit: "home", ...(match.teams.home === "Home" ? page.state.given_names : match.teams) });
  const row = (team) => {
    const kit = team === "home" ? draft.homeKit : otherTeam(draft.homeKit);
    const name = textBox({ value: draft[team], required: true, maxlength: 100, "aria-label": `The ${team} team`, oninput: () => (draft[team] = name.value) });
    const pictures = (match.portraits[`${kit}_player`] ?? []).slice(0, 4).map((src) => h("img", { src, alt: "" }));
    return h("div.kit-row", h("div.portraits", pictures), h("label.field", h("span", h("i.swatch", { style: match.paint(kit) }), team === "home" ? " Home" : " Away"), name));
  };
  const exchange = () => page.choose({ kits: { ...draft, homeKit: otherTeam(draft.homeKit) } });
  const confirm = () => answer(page, "teams", { home_name: draft.home, away_name: draft.away, home_colour: match.shirts[draft.homeKit] });
  return h("div.question", form(confirm, h("h2", "Which kit is which team?"), TEAMS.map(row), h("div.answers", submit("That’s right"), button("", "Swap the kits", exchange))));
}

export function periodsQuestion(page) {
  const { match, playhead, choices } = page;
  const found = match.periods.map(({ from_s, to_s }) => ({ from_s, to_s }));
  const draft = (choices.periods ??= structuredClone(found));
  const change = (periods) => page.choose({ periods: periods.toSorted((a, b) => a.from_s - b.from_s) });
  const end = (period, name, label) => {
    const stillMs = Math.max(0, Math.round(1000 * (period[name] + (name === "from_s" ? STILL_LEAD_S : -STILL_LEAD_S))));
    const picture = button(".plain", h("img", { src: `api/${page.base}/still/${stillMs}`, alt: `${label} at ${clock(period[name])}` }), () => page.showMoment(period[name]));
    const set = button(".plain.link", "Set to now", () => change(draft.map((each) => (each === period ? { ...period, [name]: playhead.atS } : each))), { title: "To the time that the video shows" });
    return h("div.end", picture, h("div", h("p", `${label} ${clock(period[name])}`), set));
  };
  const row = (period, index) => {
    const remove = draft.length > 1 && iconButton("close", "This is no period", () => change(draft.toSpliced(index, 1)));
    return h("div.period", h("b", index + 1), end(period, "from_s", "Starts"), end(period, "to_s", "Ends"), remove);
  };
  const add = () => {
    const [atS, next] = [playhead.atS, draft.find(({ from_s }) => from_s > playhead.atS)];
    const within = draft.find(({ from_s, to_s }) => from_s < atS && atS < to_s);
    const to_s = within?.to_s ?? (next ? next.from_s - 1 : match.timeline.end_s);
    change([...draft.map((each) => (each === within ? { ...each, to_s: atS - 1 } : each)), { from_s: atS, to_s }]);
  };
  const isChanged = JSON.stringify(draft) !== JSON.stringify(found);
  const confirm = () => answer(page, "periods", isChanged ? { kick_offs: draft.map(({ from_s }) => from_s), period_ends: draft.map(({ to_s }) => to_s) } : {});
  return h(
    "div.question",
    h("h2", "Are these the periods?"),
    draft.map(row),
    h("div.answers", button(".primary", isChanged ? "Use these" : "That’s right", confirm), button("", "A period starts now", add)),
  );
}

export function chooseThresholds(page) {
  const [fast, sprint] = ["fast_km_h", "sprint_km_h"].map((name) => textBox({ value: page.match.speed_bands[name], inputmode: "decimal", required: true }));
  const speed = ({ value }) => value.replace(",", ".");
  const save = () => answer(page, "thresholds", { fast_km_h: speed(fast), sprint_km_h: speed(sprint) });
  const fields = h("div.pair", field("Fast running is over, km/h", fast), field("A sprint is over, km/h", sprint));
  dialog("Speed thresholds", (attempt) => form(() => attempt(save), fields, h("footer", submit("Save"))));
}
