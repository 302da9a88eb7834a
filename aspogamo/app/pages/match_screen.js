// A match in the app: the report's page, with the video, the corrections and the exports.
import { corners } from "../report/corners.js";
import { button, clamp, clock, counted, fill, h, icon, tickBox } from "../report/dom.js";
import { eventsTab } from "../report/events.js";
import { Match } from "../report/match.js";
import { overview } from "../report/overview.js";
import { MatchPage } from "../report/page.js";
import { passing } from "../report/passing.js";
import { running } from "../report/running.js";
import { shape } from "../report/shape.js";
import { get, poll, post } from "./api.js";
import { check, openQuestions } from "./check.js";
import { exportsTab } from "./exports.js";
import { toast } from "./feedback.js";
import { eventTools, withMends } from "./mending.js";
import { Picture } from "./picture.js";
import { chooseThresholds } from "./settling.js";
import { squads } from "./squads.js";

export async function matchScreen(key) {
  const base = `match/${key}`;
  return new MatchScreen(base, await Match.of(await get(`${base}/contents`)));
}

class MatchScreen extends MatchPage {
  state = { line_up: [], answered: [], failures: {}, exporting: {}, exported: [] };
  review = {}; // empty until the tracks have been linked
  person = null; // the track that is selected
  pairing = null; // an edit that waits for its second person

  constructor(base, match) {
    const screen = match.has_video ? new Picture(base, match.size_px) : null;
    const tools = { forList: () => eventTools.forList(this), forEvent: (event) => eventTools.forEvent(this, event) };
    const before = h("a.button.quiet.square", { href: "#/", title: "All matches", "aria-label": "All matches" }, icon("back"));
    const status = h("div.status", { role: "status" });
    const tabs = [overview, check, squads, eventsTab(tools), passing, shape, corners, running, exportsTab];
    super(match, tabs, { address: (tab) => `#/${base}/${tab}`, before, after: status, picture: screen?.element });
    Object.assign(this, { base, screen, status, foundEvents: match.events });
    if (screen) this.#startPicture();
    this.polling = poll(() => this.#refresh());
  }

  close() {
    this.polling.stop();
    this.playhead.pause();
    this.screen?.close();
    toast("");
  }

  open(tab) {
    this.pairing = this.isKeepingPerson ? this.pairing : null;
    if (!this.isKeepingPerson) [this.person, this.chosen] = [null, ""];
    this.isKeepingPerson = false;
    this.asked = null;
    super.open(tab);
  }

  draw() {
    if (!this.tab || this.putsOffDrawing()) return;
    super.draw();
    document.title = `${this.match.teams.home} v ${this.match.teams.away} · aspogamo`;
    if (this.screen) {
      fill(this.screen.hint, this.pairing?.hint);
      this.screen.redraw();
    }
  }

  show() {
    if (!this.tab) return;
    super.show();
    this.screen?.show();
  }

  spans() {
    const { left_out = this.match.left_out, questions = [], players = [] } = this.review;
    const own = players.find(({ id }) => id === this.person?.player)?.spans_s ?? [];
    return [
      ...left_out.map(({ start_s, end_s }) => ({ kind: "left-out", from_s: start_s, to_s: end_s })),
      ...(this.tab.id === "check" ? questions : []).map(({ from_s, to_s }) => ({ kind: "flag", from_s: (from_s + to_s) / 2, to_s: from_s })),
      ...own.map(([from_s, to_s]) => ({ kind: "own", from_s, to_s })),
      ...(this.replayFromS == null ? [] : [{ kind: "marking", from_s: this.replayFromS, to_s: this.replayFromS }]),
    ];
  }

  nextStep() {
    const count = openQuestions(this);
    return count > 0 && h("a.button.primary", { href: this.address("check") }, `Answer ${counted(count, "question")}`);
  }

  thresholdChoice() {
    return this.state.can_correct && button("", "Speed thresholds…", () => chooseThresholds(this));
  }

  press(event) {
    const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey) && !event.target.matches("input[type=text], textarea") && !document.querySelector("dialog[open]");
    if (isUndo) return event.preventDefault(), this.undo();
    if (!super.press(event) || event.repeat) return;
    if (event.key === "Escape" && (this.person || this.pairing)) return (this.pairing = null), this.pick(null);
    const target = [...this.element.querySelectorAll("[data-key]")].find((each) => each.dataset.key === event.key.toLowerCase());
    if (target) event.preventDefault(), target.click();
  }

  // Select a track, or give a swap or a merge its second person.
  pick(track) {
    if (this.pairing) return track && this.correct({ ...this.pairing.request, other: this.pickOf(track) });
    if (!track && !this.person) return;
    if (track) this.playhead.pause();
    [this.person, this.chosen, this.asked] = [track, track?.player ?? "", null];
    this.choices.checking = track ? "person" : "questions";
    if (!track || this.tab.id === "check") return this.draw();
    this.isKeepingPerson = true;
    location.hash = this.address("check");
  }

  pickPlayer(id) {
    const [track] = this.screen?.peopleAt(this.playhead.atS)?.find(([{ player }]) => player === id) ?? [];
    const hidden = this.review.players?.find((player) => player.id === id);
    if (track) return this.pick(track);
    if (this.pairing?.request.action === "merge") return this.correct({ action: "assign", pick: this.pairing.request.pick, team: hidden.team, player: hidden.ordinal });
    if (this.pairing) return toast("That player is not in the picture now.", { isFailure: true });
    this.pick(null);
    super.pickPlayer(id);
  }

  pickOf({ track, from_s, to_s }) {
    return { track, time_s: clamp(this.playhead.atS, from_s, to_s) };
  }

  portrait({ track, first, last }) {
    const src = `api/${this.base}/portrait/${track}/${first}/${last}?of=${this.review.source}`;
    return h("img.portrait", { src, alt: "", onerror: ({ target }) => target.removeAttribute("src") });
  }

  // In the user's words: names for identities, and times for frames.
  plain(summary) {
    const time = (frame) => clock(frame / this.match.frame_rate_hz, 1);
    const text = summary
      .replace(/frames (\d+) to (\d+)/, (_, first, last) => `${time(first)} to ${time(last)}`)
      .replace(/frame (\d+)/, (_, frame) => time(frame))
      .replace(/^name (home|away)_\d+/, "name a player")
      .replace(/\b(home|away)_\d+\b/g, (id) => this.match.fullName(id))
      .replace(/\bofficial_\d+\b/g, "an official");
    return text.charAt(0).toUpperCase() + text.slice(1);
  }

  async correct(request) {
    toast(this.plain(await this.#change("edit", request)), { action: ["Undo", () => this.undo()] });
  }

  async undo() {
    toast(`Undone: ${this.plain(await this.#change("undo", { count: this.review.history?.length ?? 0 }))}`);
  }

  // One at a time, lest a key pressed twice answer a question that has not been seen.
  async #change(path, body) {
    if (this.isChanging) throw new Error("The last correction is still being made.");
    [this.isChanging, this.pairing] = [true, null];
    this.element.classList.add("busy");
    try {
      const { summary } = await post(`${this.base}/${path}`, body);
      await this.polling.now();
      if (this.asked) [this.asked, this.person, this.chosen] = [null, null, ""];
      return summary;
    } finally {
      this.isChanging = false;
      this.element.classList.remove("busy");
      this.draw();
    }
  }

  async send(path, body) {
    await post(`${this.base}/${path}`, body);
    await this.polling.now();
  }

  #startPicture() {
    const { screen } = this;
    const toggle = (label, name, key) => {
      const box = tickBox(label, screen[name], (isOn) => ((screen[name] = isOn), screen.redraw()));
      return Object.assign(box.firstChild.dataset, { key }), (box.title = `Key: ${key.toUpperCase()}`), box;
    };
    this.controls.options.prepend(toggle("Marks", "showsMarks", "h"), toggle("Zoom", "isZoomed", "z"), tickBox("Sound", false, (isOn) => (screen.video.muted = !isOn)));
    // The results are smoother to watch, but may lag the corrections.
    this.topView.inView = () =>
      (this.state.is_updating || !this.playhead.isPlaying ? screen.peopleAt(this.playhead.atS) : null)?.filter(([{ team }]) => team && team !== "official").map(([{ player, track, team, role }, row]) => ({ id: player, track, team, role, x: row[4], y: row[5], seen: true }));
    screen.start(this);
  }

  async #refresh() {
    const [old, state] = [this.state, await get(`${this.base}/state`)];
    if (state.is_tracking) return (location.hash = "#/");
    const [hasResults, hasReview] = [old.results && state.results !== old.results, state.can_correct && state.review !== old.review];
    const [match, review] = await Promise.all([hasResults ? get(`${this.base}/contents`).then(Match.of) : this.match, hasReview ? get(`${this.base}/review`) : this.review]);
    if (hasResults) this.foundEvents = match.events;
    Object.assign(this, { state, match, review });
    if (state.can_correct) match.warnings = match.warnings.filter((warning) => !warning.startsWith(state.asked_instead));
    if (hasResults || hasReview) match.named(review.players ?? match.players).events = withMends(match, this.foundEvents, state.is_updating ? review.mends : []);
    if (hasReview && this.person) await this.#followPerson();
    this.#showStatus();
    const look = ({ answered, line_up, failures, is_restating, is_calibrating, can_correct, exporting, exported }) =>
      JSON.stringify([answered, line_up, failures, is_restating, is_calibrating, can_correct, Object.keys(exporting), exported]);
    if (hasResults || hasReview || look(state) !== look(old)) this.draw();
    else this.tab?.onState?.(this);
  }

  // The selection stays on its person, whoever he has become.
  async #followPerson() {
    const { track, time_s } = this.pickOf(this.person);
    await this.screen.load(time_s);
    const offS = ({ from_s, to_s }) => Math.max(from_s - time_s, time_s - to_s, 0);
    const found = this.screen.marksAt(time_s)?.tracks.filter((each) => each.track === track).sort((a, b) => offS(a) - offS(b))[0];
    if (this.person?.track === track) [this.person, this.chosen] = [found ?? null, found?.player ?? ""];
  }

  #showStatus() {
    const { is_updating, is_linking, failures } = this.state;
    const [problem, count] = [failures.update ?? failures.restate ?? failures.link, this.review.history?.length];
    const look = JSON.stringify([is_updating, is_linking, problem, count]);
    if (look === this.statusLook) return;
    this.statusLook = look;
    const explain = () => toast(problem, { isFailure: true, action: ["Try again", () => this.send("retry")] });
    const text = is_updating ? "Updating…" : is_linking ? "Preparing…" : count > 0 && "Up to date";
    const undo = button(".quiet.square", icon("undo"), () => this.undo(), { disabled: !count, "data-key": "u", title: "Undo (U)", "aria-label": "Undo" });
    fill(this.status, problem ? button(".quiet.trouble", "Not updated", explain) : h("span.note", (is_updating || is_linking) && h("i.spinner"), text), this.state.can_correct && undo);
    if (problem) explain();
  }
}
