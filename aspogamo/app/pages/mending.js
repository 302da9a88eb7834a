// Changing, adding and removing events.
import { button, clock, fill, h, iconButton, select, words } from "../report/dom.js";
import { TEAMS } from "../report/match.js";
import { dialog, field, form, submit } from "./feedback.js";

const [OF_PASSES, OF_SHOTS] = [["complete", "intercepted", "out"], ["goal", "saved", "blocked", "off_target"]];
// For each type: its outcomes, and what its two players are called.
const TYPES = {
  pass: [OF_PASSES],
  shot: [OF_SHOTS],
  throw_in: [OF_PASSES],
  goal_kick: [OF_PASSES],
  corner: [OF_PASSES],
  free_kick: [[...OF_PASSES, ...OF_SHOTS]],
  kick_off: [OF_PASSES],
  penalty: [OF_SHOTS],
  turnover: [["interception", "tackle"], "Who lost it", "Who won it"],
  pressure: [["won", "kept"], "Who pressed", "Who had the ball"],
  carry: [[]],
};
const SAME_FRAME_S = 0.06;

// The events as they will be, once the results have taken in the mends.
export function withMends(match, events, mends = []) {
  for (const { time_s, was, becomes } of mends) {
    const near = (type) => events.find((event) => event.type === type && Math.abs(event.time_s - time_s) < SAME_FRAME_S);
    const found = near(was) ?? near(becomes?.type);
    const period = match.periods.findLast(({ from_s }) => from_s <= time_s)?.number;
    events = [...events.filter((event) => event !== found), ...(becomes ? [{ period, time_s, ...found, ...becomes, confidence: 1, inferred: 0 }] : [])];
  }
  return events.toSorted((a, b) => match.at(a) - match.at(b));
}

export const eventTools = {
  forList: (page) => page.review.players && button(".plain.link", "Add one here", () => mend(page, { time_s: page.playhead.atS })),
  forEvent: (page, event) => page.review.players && iconButton("pencil", "Mend this event", () => mend(page, event)),
};

function mend(page, event) {
  const { match, review } = page;
  const draft = { type: event.type ?? "pass", who: event.player || (event.team ?? "home"), to: event.to_player ?? "", outcome: event.outcome ?? "" };
  const send = (becomes) => page.correct({ action: "mend", time_s: event.time_s, was: event.type, becomes });
  const save = () => {
    const [[team, player], [to_team, to_player]] = [draft.who, draft.to].map((id) => id.split("_"));
    return send({ type: draft.type, team, player: Number(player) || null, to_team: to_team || null, to_player: Number(to_player) || null, outcome: draft.outcome });
  };
  const playersOf = (team) => review.players.filter((player) => player.team === team).map(({ id }) => [id, match.fullName(id)]);
  const fields = h("div.pair");
  function show() {
    const [outcomes, first = "Player", second = "Next to touch it"] = TYPES[draft.type];
    if (!outcomes.includes(draft.outcome)) draft.outcome = "";
    const choice = (label, name, options) => field(label, select(label, options, draft[name], (value) => ((draft[name] = value), name === "type" && (show(), fields.querySelector("select").focus()))));
    fill(
      fields,
      choice("What happened", "type", Object.keys(TYPES).map((type) => [type, words(type)])),
      choice("Outcome", "outcome", [["", "Unknown"], ...outcomes.map((outcome) => [outcome, words(outcome)])]),
      choice(first, "who", TEAMS.flatMap((team) => [[team, `${match.teams[team]}, player unknown`], ...playersOf(team)])),
      choice(second, "to", [["", "Unknown"], ...TEAMS.flatMap(playersOf)]),
    );
  }
  show();
  page.playhead.pause();
  dialog(`${event.type ? "Mend the" : "Add an"} event at ${clock(event.time_s, 1)}`, (attempt) =>
    form(() => attempt(save), fields, h("footer", event.type && button(".first-of-all", "It did not happen", () => attempt(() => send(null))), submit("Save"))),
    ".aside",
  );
}
