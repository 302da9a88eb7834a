// The Check tab: the questions that mend the most, the selected person, the parts left out, and the history.
import { button, clock, counted, empty, h, percent, segmented, words } from "../report/dom.js";
import { momentList } from "../report/moments.js";
import { chooseWho } from "./naming.js";
import { likenesses, personCard, shortcut } from "./person.js";
import { periodsQuestion, teamsQuestion } from "./settling.js";

const SHORTEST_WITH_PERIODS_S = 600; // a clip has nothing to ask about them

const keyOf = ({ track, first }) => `${track}/${first}`;
const doubts = ({ review, choices }) => (review.questions ?? []).filter((question) => !choices.skipped?.includes(keyOf(question)));
const nameless = ({ review }) => (review.players ?? []).filter(({ name, number, seen_s }) => seen_s > 0 && !name && number == null);

function firstQuestions(page) {
  const { match, state, choices } = page;
  const isDue = {
    teams: Boolean(match.shirts.home),
    periods: match.timeline.end_s - match.timeline.start_s >= SHORTEST_WITH_PERIODS_S,
    names: nameless(page).length > 0,
  };
  return state.can_correct ? Object.keys(isDue).filter((name) => name === choices.reopened || (isDue[name] && !state.answered.includes(name))) : [];
}

export const openQuestions = (page) => firstQuestions(page).length + doubts(page).length;

export const check = {
  id: "check",
  title: "Check",
  isOnStage: true,
  count: openQuestions,
  draw(page) {
    const { match, state, choices } = page;
    if (!state.can_correct) {
      const why = state.results && h("p.note.padded", "These results hold no tracks of a video, so they cannot be corrected here.");
      return [why, match.moments.length ? momentList(page, match.moments) : empty("Nothing stands out")];
    }
    const views = { questions, person: personCard, video: videoCard, history };
    const { checking = "questions" } = choices;
    const choose = (checking) => {
      Object.assign(page, { person: null, chosen: "", pairing: null, asked: null });
      page.choose({ checking });
    };
    const options = [["questions", "Questions"], ["person", "Player"], ["video", "Video"], ["history", "History"]];
    return [h("div.pinned.switcher", segmented("What to check", options, checking, choose)), views[checking](page)];
  },
};

function questions(page) {
  const [first] = page.choices.reopened ? [page.choices.reopened] : firstQuestions(page);
  if (page.state.is_restating) return empty("Applying your answer…", "The results are being written again.");
  if (first === "teams") return teamsQuestion(page);
  if (first === "periods") return periodsQuestion(page);
  if (!page.review.players) return empty("Preparing the tracks…");
  if (first === "names") return namesQuestion(page);
  const waiting = doubts(page);
  if (waiting.length || page.asked) return doubtQuestion(page, waiting);
  const skipped = page.review.questions.length;
  return h(
    "div.empty",
    h("b", "No more questions"),
    h("p", "To correct anyone else, click the player in the video."),
    skipped > 0 && h("p", button("", `Go back to the ${figureOf(skipped)} that you skipped`, () => page.choose({ skipped: [] }))),
  );
}

const figureOf = (count) => (count === 1 ? "one" : count);

function namesQuestion(page) {
  const done = () => page.send("answer", { question: "names" });
  return h(
    "div.question",
    h("h2", "Who are the players?"),
    h("p.note", `${counted(nameless(page).length, "player has", "players have")} no name or number yet. Team figures do not need them; a player’s own do.`),
    h("div.portraits", nameless(page).slice(0, 6).map(({ likeness }) => page.portrait(likeness[0]))),
    h("div.answers", h("a.button.primary", { href: page.address("squads"), onclick: done }, "Name them"), button("", "Not now", done)),
  );
}

// A question stays until it is answered, even if the linking reorders the list meanwhile.
function doubtQuestion(page, waiting) {
  const { match } = page;
  const isNew = !page.asked;
  const question = (page.asked = page.person = waiting.find((each) => !isNew && keyOf(each) === keyOf(page.asked)) ?? page.asked ?? waiting[0]);
  const pick = { track: question.track, time_s: (question.from_s + question.to_s) / 2 };
  if (isNew) page.showMoment(pick.time_s, question.player);
  const skip = () => {
    page.asked = page.person = null;
    page.choose({ skipped: [...(page.choices.skipped ?? []), keyOf(question)] });
  };
  const watch = () => (page.playhead.seek(question.from_s), page.playhead.play(question.to_s));
  const ordinal = Number(question.player.split("_")[1]);
  return h(
    "div.question",
    h("div.split", h("h2", "Is this ", h("bdi", match.fullName(question.player)), "?"), h("span.note.unbroken", `${waiting.length} left`)),
    h("p.note", `${percent(question.doubt)} likely to be someone else, for ${Math.round(question.to_s - question.from_s)} s. `, button(".plain.link", "Watch it", watch)),
    likenesses(page, question, question.likeness),
    h(
      "div.answers",
      shortcut(".primary", "Yes", "y", () => page.correct({ action: "assign", pick, team: question.team, player: ordinal })),
      shortcut("", "No…", "n", () => chooseWho(page, question, pick)),
      shortcut(".quiet", "Can’t tell", "d", skip),
    ),
  );
}

function videoCard(page) {
  const { match, playhead, review, state } = page;
  const mark = (action) => {
    const [from_s, to_s] = [page.replayFromS, playhead.atS];
    page.replayFromS = null;
    return action ? page.correct({ action, from_s, to_s }) : page.draw();
  };
  const marking =
    page.replayFromS == null
      ? [shortcut("", "Mark a replay from here", "r", () => ((page.replayFromS = playhead.atS), page.draw())), button("", "Periods…", () => page.choose({ checking: "questions", reopened: "periods" }))]
      : [h("p.note", `From ${clock(page.replayFromS, 1)}. Go to its other end, then:`), shortcut(".primary", "It is a replay", "r", () => mark("replay")), button("", "It is live play", () => mark("live")), button(".quiet", "Cancel", () => mark())];
  const calibrate = button("", state.is_calibrating ? "The window is open" : "Camera…", () => page.send("calibrate"), { disabled: state.is_calibrating, title: "Opens the calibration window. Save and close it, and the match is tracked again." });
  const part = ({ reason, start_s, end_s }) => {
    const line = [h("time", clock(start_s)), h("span.what", h("b", words(reason)), h("span.note", `${end_s - start_s < 60 ? `${(end_s - start_s).toFixed(1)} s` : clock(end_s - start_s)} left out`))];
    const restore = button(".quiet", "It is live", () => page.correct({ action: "live", from_s: start_s, to_s: end_s }));
    return h("li", button(".plain.event", line, () => (playhead.seek(start_s), playhead.play(end_s))), restore);
  };
  const others = match.moments.filter(({ kind }) => kind !== "Identity");
  return [
    h("div.answers.padded", marking, page.replayFromS == null && calibrate, state.failures.calibrate && h("p.trouble", state.failures.calibrate)),
    momentList(page, others),
    h("ol.list", (review.left_out ?? []).map(part)),
    !others.length && !review.left_out?.length && empty("Nothing was left out or lost"),
  ];
}

function history(page) {
  const { history = [], warnings = [] } = page.review;
  if (!history.length) return empty("No corrections yet", "Each one is saved as you make it, and can be undone at any time.");
  const item = (summary, index) => h("li.padded", h("span.what", { title: page.plain(summary) }, page.plain(summary)), index === history.length - 1 && button(".quiet", "Undo", () => page.undo()));
  return [warnings.map((warning) => h("p.notice", warning)), h("ol.list.history", history.map(item).reverse())];
}
