// The frame of a match's page: its tabs, and the player that every tab shares.
import { Controls } from "./controls.js";
import { fill, h, iconButton, segmented, select, tickBox } from "./dom.js";
import { TEAMS } from "./match.js";
import { Playhead } from "./playhead.js";
import { TopView } from "./top_view.js";

const LEAD_IN_S = 3;
const RUN_OUT_S = 3;
const LONGEST_CLICK_MS = 1500; // a list that drops down may never report the release

// A tab has an `id`, a `title` and `draw(page)`. With `isOnStage` it is the panel beside the player, else a full sheet.
export class MatchPage {
  choices = { period: 0, team: "home", player: "" }; // the filters, which hold from tab to tab
  chosen = ""; // the player who is ringed
  #isDrawDue = false;
  #pressedAtMs = -Infinity;
  #retry = 0;

  constructor(match, tabs, { address = (tab) => `#${tab}`, before, after, picture } = {}) {
    Object.assign(this, { match, tabs, address, picture });
    this.playhead = new Playhead(this);
    this.playhead.atS = match.periods[0].from_s;
    [this.topView, this.controls] = [new TopView(this), new Controls(this)];
    [this.title, this.menu, this.sheet, this.panel] = [h("h1"), h("nav.tabs"), h("main.sheet"), h("aside.panel")];
    const closer = h("div.closer", iconButton("close", "Close the player (Esc)", () => this.#peek(false)));
    const stage = h("section.stage", picture, this.topView.element, this.controls.element, this.panel, closer);
    this.element = h(picture ? "div.page.with-picture" : "div.page", h("header.bar", before, this.title, this.menu, after), this.sheet, stage);
    this.controls.options.append(tickBox("Uncertainty", false, (isOn) => ((this.topView.showsErrors = isOn), this.show())));
    this.playhead.addEventListener("time", () => this.show());
    this.element.addEventListener("focusout", () => this.#isDrawDue && setTimeout(() => this.draw(), 200));
    this.element.addEventListener("pointerdown", () => (this.#pressedAtMs = performance.now()), true);
    for (const end of ["pointerup", "pointercancel", "input"]) this.element.addEventListener(end, () => (this.#pressedAtMs = -Infinity), true);
  }

  // A click is lost if its target is replaced while the button is down, so drawing is put off until then.
  putsOffDrawing() {
    clearTimeout(this.#retry);
    const isPressed = performance.now() - this.#pressedAtMs < LONGEST_CLICK_MS;
    if (isPressed) this.#retry = setTimeout(() => this.draw(), 50);
    return isPressed;
  }

  open(id) {
    this.tab = this.tabs.find((tab) => tab.id === id) ?? this.tabs[0];
    this.element.classList.toggle("on-stage", Boolean(this.tab.isOnStage));
    document.activeElement?.blur();
    this.#pressedAtMs = -Infinity;
    this.draw();
    this.#peek(false);
    this.sheet.scrollTop = this.panel.scrollTop = 0;
    this.menu.querySelector("[aria-current]").scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  // All but what the user is typing in, which waits.
  draw() {
    if (this.putsOffDrawing()) return;
    const { match } = this;
    const link = ({ id, title, count }) => h("a", { href: this.address(id), "aria-current": id === this.tab.id && "page" }, title, count?.(this) > 0 && h("span.count", count(this)));
    fill(this.title, match.teamTitle("home"), h("span.versus", "v"), match.teamTitle("away"));
    fill(this.menu, this.tabs.map(link));
    this.topView.draw();
    const [host, idle] = this.tab.isOnStage ? [this.panel, this.sheet] : [this.sheet, this.panel];
    this.#isDrawDue = host.contains(document.activeElement) && document.activeElement.matches("input[type=text], textarea");
    if (!this.#isDrawDue) {
      const { scrollTop } = host;
      const focused = host.contains(document.activeElement) && document.activeElement.ariaLabel;
      fill(idle);
      fill(host, this.tab.draw(this)).scrollTop = scrollTop;
      if (focused) [...host.querySelectorAll("select")].find((each) => each.ariaLabel === focused)?.focus();
    }
    this.controls.draw(this.spans());
    this.show();
  }

  show() {
    this.topView.show();
    this.controls.show();
  }

  spans() {
    const { left_out, moments } = this.match;
    return [
      ...left_out.map(({ start_s, end_s }) => ({ kind: "left-out", from_s: start_s, to_s: end_s })),
      ...(this.tab.id === "check" ? moments : []).map(({ clock_s }) => ({ kind: "flag", from_s: clock_s, to_s: clock_s })),
    ];
  }

  pickPlayer(id) {
    this.chosen = this.chosen === id ? "" : id;
    this.show();
  }

  showMoment(atS, player = "") {
    this.chosen = player;
    this.#peek(true);
    this.playhead.pause();
    this.playhead.seek(atS);
  }

  playEvent(event) {
    const atS = this.match.at(event);
    this.showMoment(atS - LEAD_IN_S, event.player ?? "");
    this.playhead.play(atS + ((event.end_time_s ?? event.time_s) - event.time_s) + RUN_OUT_S);
  }

  choose(choices) {
    Object.assign(this.choices, choices);
    this.draw();
  }

  periodChoice() {
    const options = [[0, "Whole match"], ...this.match.periods.map(({ number }) => [number, `Period ${number}`])];
    return this.match.periods.length > 1 && segmented("Period", options, this.choices.period, (period) => this.choose({ period }));
  }

  teamChoice() {
    return segmented("Team", TEAMS.map((team) => [team, this.match.teamTitle(team)]), this.choices.team, (team) => this.choose({ team, player: "" }));
  }

  playerChoice(everyone) {
    const players = this.match.players.filter(({ team }) => team === this.choices.team).map(({ id }) => [id, this.match.nameOf(id)]);
    return select("Player", [["", everyone], ...players], this.choices.player, (player) => this.choose({ player }));
  }

  get figures() {
    return this.match.by_period[this.choices.period] ?? this.match.by_period[0];
  }

  // Space and the arrows work the player wherever it shows, and never scroll the page or press a button.
  press(event) {
    const isTyping = event.target.matches?.("input:not([type=range], [type=checkbox]), textarea") || document.querySelector("dialog[open]");
    const isChoosing = event.target.matches?.("select") && event.key !== " ";
    if (isTyping || isChoosing || event.ctrlKey || event.metaKey || event.altKey || !this.element.matches(".on-stage, .peeking")) return false;
    if (event.key === "Escape") this.#peek(false);
    if (this.controls.press(event)) {
      event.preventDefault();
      if (event.key === " ") event.target.blur?.(); // or Firefox clicks it when the key rises
    }
    return true;
  }

  #peek(isWanted) {
    this.element.classList.toggle("peeking", isWanted && !this.tab.isOnStage);
    if (!this.element.matches(".on-stage, .peeking")) this.playhead.pause();
    else if (isWanted && this.tab.isOnStage) (this.picture ?? this.topView.element).scrollIntoView({ block: "nearest" });
  }
}
