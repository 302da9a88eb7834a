// The video, with everyone's marks over it.
import { fill, h, svg } from "../report/dom.js";
import { rowAt } from "../report/samples.js";
import { get } from "./api.js";
import { stream } from "./stream.js";

const ZOOM = 2.5;
const KEPT_WINDOWS = 12;
const LONGEST_STEP_S = 0.6; // between two rows of one track
const NEAR_A_ROW_S = 0.07;
const TEXT_PX = 11.5;

// A series' row at a time, drawn between its neighbours; null where it has none.
function rowOf({ times_s, rows }, timeS) {
  const before = rowAt(times_s, timeS);
  const [sinceS, stepS] = [timeS - times_s[before], times_s[before + 1] - times_s[before]];
  if (sinceS >= 0 && stepS <= LONGEST_STEP_S) return rows[before].map((value, i) => value + (sinceS / stepS) * (rows[before + 1][i] - value));
  return rows[[before, before + 1].find((index) => Math.abs(timeS - times_s[index]) <= NEAR_A_ROW_S)] ?? null;
}

export class Picture {
  showsMarks = true;
  isZoomed = false;
  #windows = new Map(); // by number: the marks, and the version of the corrections that they were asked for
  #marks = new Map();

  constructor(base, [width, height]) {
    Object.assign(this, { base, width, height });
    this.video = h("video", { playsinline: true, preload: "auto", disablepictureinpicture: true });
    this.video.muted = true;
    this.ball = svg("circle.ball-mark");
    this.layer = svg("svg.marks", { viewBox: `0 0 ${width} ${height}` }, this.ball);
    this.frame = h("div.frame", this.video, this.layer);
    this.message = h("p.absence", "Opening the video…");
    this.hint = h("p.hint");
    this.element = h("div.picture", this.frame, this.message, this.hint);
  }

  async start(page, query = "") {
    this.page = page;
    const fail = (error) => (page.playhead.attach(null), (fill(this.message, error.message).hidden = false));
    this.layer.onpointerdown = ({ target }) => target === this.layer && page.pick(null);
    try {
      const plan = await get(`${this.base}/video${query}`);
      if (this.isClosed) return;
      this.video.onerror = () => (plan.piece_s ? fail(new Error("This browser cannot play H.264 video.")) : this.start(page, "?pieces"));
      this.video.onloadeddata = () => (this.message.hidden = true);
      if (plan.piece_s) await stream(this.video, this.base, plan, fail);
      else this.video.src = `api/${this.base}/video/file`;
      page.playhead.attach(this.video);
      (this.resizes ??= new ResizeObserver(() => this.redraw())).observe(this.element);
    } catch (error) {
      fail(error);
    }
  }

  close() {
    this.isClosed = true;
    this.video.onerror = null;
    this.video.removeAttribute("src");
    this.video.load();
  }

  // Resolves when the marks at a time are those of the latest corrections.
  load(timeS) {
    const { review, state } = this.page;
    const number = Math.floor(timeS / review.window_s);
    if (!(number >= 0)) return;
    const held = this.#windows.get(number) ?? {};
    if (held.version !== state.review) {
      held.version = state.review;
      const arrive = (marks) => held.version === state.review && ((held.marks = marks), this.page.show());
      held.loading = get(`${this.base}/marks/${number}`).then(arrive, () => {});
    }
    this.#windows.delete(number);
    this.#windows.set(number, held);
    if (this.#windows.size > KEPT_WINDOWS) this.#windows.delete(this.#windows.keys().next().value);
    return held.loading;
  }

  marksAt(timeS) {
    return this.#windows.get(Math.floor(timeS / this.page.review.window_s))?.marks;
  }

  // Each track in the picture, with its row; null until the marks have come.
  peopleAt(timeS) {
    return this.marksAt(timeS)?.tracks.map((track) => [track, rowOf(track, timeS)]).filter(([, row]) => row) ?? null;
  }

  redraw() {
    this.#marks.forEach((mark) => mark.remove());
    this.#marks.clear();
    this.show();
  }

  show() {
    if (!this.page || !this.element.clientWidth) return;
    const { playhead, review, person, chosen } = this.page;
    this.load(playhead.atS);
    if (playhead.isPlaying) this.load(playhead.atS + review.window_s / 2);
    const people = this.peopleAt(playhead.atS) ?? [];
    const scale = Math.min(this.element.clientWidth / this.width, this.element.clientHeight / this.height);
    const kept = new Map(people.map(([track]) => [track, this.#marks.get(track) ?? this.#added(track, 1 / scale / (this.isZoomed ? ZOOM : 1))]));
    for (const [track, mark] of this.#marks) if (!kept.has(track)) mark.remove();
    this.#marks = kept;
    for (const [track, [left, top, width, height]] of people) {
      const [mark, isChosen] = [kept.get(track), person ? person.track === track.track && person.first <= track.last && track.first <= person.last : Boolean(chosen) && track.player === chosen];
      mark.setAttribute("transform", `translate(${left + width / 2} ${top})`);
      mark.firstChild.setAttribute("d", `M${-width / 2},0h${width}v${height}h${-width}z`);
      mark.classList.toggle("chosen", isChosen);
      if (isChosen) this.centre = [left + width / 2 - this.width / 2, top + height / 2 - this.height / 2];
    }
    const ball = this.marksAt(playhead.atS) && rowOf(this.marksAt(playhead.atS).ball, playhead.atS);
    const ring = ball ? { cx: ball[0] + ball[2] / 2, cy: ball[1] + ball[3] / 2, r: ball[2] / 2 + 5 / scale } : { r: 0 };
    Object.entries(ring).forEach(([name, value]) => this.ball.setAttribute(name, value));
    this.layer.classList.toggle("bare", !this.showsMarks);
    const shift = (offset, size) => -scale * Math.max(-1, Math.min(1, offset / (size * (0.5 - 0.5 / ZOOM)))) * size * (0.5 - 0.5 / ZOOM);
    const [u, v] = this.centre ?? [0, 0];
    this.frame.style.transform = this.isZoomed ? `scale(${ZOOM}) translate(${shift(u, this.width)}px, ${shift(v, this.height)}px)` : "";
  }

  #added(track, unitsPerPx) {
    const { match } = this.page;
    const isPlayer = track.team && track.team !== "official";
    const known = match.byId.get(track.player);
    const text = known ? (known.number == null && known.name.split(" ").at(-1)) || match.badge(known.id) : "?";
    const label = svg("text", { y: -6.5, "font-size": TEXT_PX }, text);
    const plate = svg("rect", { y: -18, height: 15, rx: 4 });
    const attributes = { style: match.paint(track.team, track.role), "data-player": track.player, onpointerdown: () => this.page.pick(track) };
    const mark = svg(track.team ? "g.mark" : "g.mark.left-out", attributes, svg("path"), isPlayer && svg("g", { transform: `scale(${unitsPerPx})` }, plate, label), known && svg("title", match.fullName(known.id)));
    this.layer.append(mark);
    const width = Math.max(16, (isPlayer ? label.getComputedTextLength() : 0) + 8);
    Object.entries({ x: -width / 2, width }).forEach(([name, value]) => plate.setAttribute(name, value));
    return mark;
  }
}
