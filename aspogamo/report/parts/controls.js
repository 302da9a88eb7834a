// The player's buttons, its keys and its timeline.
import { button, clock, fill, h, icon, iconButton, select, svg } from "./dom.js";
import { TEAMS } from "./match.js";

const RATES = [0.25, 0.5, 1, 2, 4];
const TICK_STEPS_S = [1, 2, 5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600];
const MOST_TICKS = 8;
const SKIPS_S = { ArrowLeft: -1, ArrowRight: 1, PageDown: -30, PageUp: 30 };
const STEPS = { ",": -1, ".": 1 };

export class Controls {
  constructor(page) {
    const { playhead } = (this.page = page);
    this.play = button(".primary.square.play", "", () => playhead.toggle());
    this.now = h("output.now");
    this.options = h("div.options");
    this.lanes = h("div.lanes");
    this.cursor = h("i.cursor");
    this.seek = h("input", { type: "range", step: "any", "aria-label": "Time", oninput: () => playhead.seek(Number(this.seek.value)) });
    this.element = h(
      "div.controls",
      h(
        "div.buttons",
        this.play,
        iconButton("back", "A frame back ( , )", () => playhead.step(-1)),
        iconButton("on", "A frame on ( . )", () => playhead.step(1)),
        select("Speed", RATES.map((rate) => [rate, `${rate}×`]), 1, (rate) => playhead.setRate(rate)),
        this.now,
        this.options,
      ),
      h("div.timeline", h("div.lane-titles", h("span", "Possession"), h("span", "Players seen")), h("div.track", this.lanes, this.cursor, this.seek)),
    );
  }

  // Returns whether the key was one of the player's.
  press({ key, shiftKey }) {
    const { playhead } = this.page;
    if (key === " ") playhead.toggle();
    else if (key in SKIPS_S) playhead.seek(playhead.atS + SKIPS_S[key] * (shiftKey ? 5 : 1));
    else if (key in STEPS) playhead.step(STEPS[key]);
    else return false;
    return true;
  }

  // `spans` are {kind, from_s, to_s, title}, shown over the lanes.
  draw(spans) {
    const { match } = this.page;
    const { start_s, end_s, seen, lost } = match.timeline;
    const over = ({ kind, from_s, to_s }) => h(`i.span.${kind}`, { style: { left: this.#place(from_s), right: `calc(100% - ${this.#place(to_s)})` } });
    const lane = (...paths) => svg("svg.lane", { viewBox: `0 0 ${seen.length} 1`, preserveAspectRatio: "none" }, paths);
    const bars = (kind, shares, style) => svg(`path.${kind}`, { d: `M0,1${shares.map((share) => `V${1 - share}h1`).join("")}V1z`, style });
    const leads = (team) => match.timeline[team].map((share, column) => Number(share > 0.25 && TEAMS.every((each) => share >= match.timeline[each][column])));
    const stepS = TICK_STEPS_S.find((step) => (end_s - start_s) / step <= MOST_TICKS) ?? TICK_STEPS_S.at(-1);
    const ticksS = Array.from({ length: MOST_TICKS + 1 }, (_, index) => (Math.ceil(start_s / stepS) + index) * stepS);
    Object.assign(this.seek, { min: start_s, max: end_s });
    fill(
      this.lanes,
      lane(TEAMS.map((team) => bars("owned", leads(team), match.paint(team)))),
      lane(bars("seen", seen), bars("lost", lost)),
      spans.map(over),
      ticksS.filter((atS) => atS < end_s - stepS / 4).map((atS) => h("span.tick", { style: { left: this.#place(atS) } }, clock(match.timeAt(atS)))),
    );
  }

  show() {
    const { match, playhead } = this.page;
    const [state, matchClockS] = [playhead.isPlaying ? "pause" : "play", match.matchClockAt(playhead.atS)];
    if (this.play.dataset.state !== state) {
      this.play.dataset.state = state;
      this.play.ariaLabel = this.play.title = playhead.isPlaying ? "Pause (Space)" : "Play (Space)";
      fill(this.play, icon(state));
    }
    fill(this.now, clock(match.timeAt(playhead.atS), 1), matchClockS != null && h("span.note", ` match clock ${clock(matchClockS)}`));
    this.seek.value = playhead.atS;
    this.cursor.style.left = this.#place(playhead.atS);
  }

  #place(atS) {
    const { start_s, end_s } = this.page.match.timeline;
    return `${Math.max(0, Math.min(100, (100 * (atS - start_s)) / (end_s - start_s)))}%`;
  }
}
