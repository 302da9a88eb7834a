// The time that is shown. It runs by itself, or follows a video once one is attached.
import { clamp } from "./dom.js";
import { locate } from "./samples.js";

export class Playhead extends EventTarget {
  atS = 0;
  rate = 1;
  isPlaying = false;
  video = null;
  #stopS = Infinity;
  #animation = 0;

  constructor(page) {
    super();
    this.page = page;
  }

  get span() {
    return this.page.match.timeline;
  }

  attach(video) {
    this.video = video;
    this.seek(this.atS);
    if (this.isPlaying) this.play(this.#stopS);
  }

  seek(atS) {
    this.atS = clamp(atS, this.span.start_s, this.span.end_s);
    this.#stopS = Infinity;
    if (this.video) this.video.currentTime = this.atS + 0.002; // clear of the last frame's end
    this.#announce();
  }

  step(frames) {
    const { frame_rate_hz } = this.page.match;
    this.pause();
    this.seek((Math.round(this.atS * frame_rate_hz) + frames) / frame_rate_hz);
  }

  setRate(rate) {
    this.rate = rate;
    if (this.video) this.video.playbackRate = rate;
  }

  play(stopS = Infinity) {
    if (this.atS >= this.span.end_s) this.seek(this.span.start_s);
    [this.isPlaying, this.#stopS] = [true, stopS];
    this.setRate(this.rate);
    this.video?.play().catch(() => {}); // a pause or a new source overtook it
    cancelAnimationFrame(this.#animation);
    this.#run();
  }

  pause() {
    cancelAnimationFrame(this.#animation);
    this.isPlaying = false;
    this.video?.pause();
    this.#announce();
  }

  toggle() {
    this.isPlaying ? this.pause() : this.play();
  }

  #run(previousMs) {
    this.#animation = requestAnimationFrame((nowMs) => {
      const atS = this.video ? this.video.currentTime : this.#pastAnyBreak(this.atS + (this.rate * (nowMs - (previousMs ?? nowMs))) / 1000);
      this.atS = Math.min(atS, this.span.end_s);
      if (atS >= Math.min(this.#stopS, this.span.end_s)) return this.pause();
      this.#announce();
      this.#run(nowMs);
    });
  }

  #pastAnyBreak(atS) {
    const { positions } = this.page.match;
    return locate(positions, atS) ? atS : (positions.clockMs[0].find((each) => each > 1000 * atS) ?? Infinity) / 1000;
  }

  #announce() {
    this.dispatchEvent(new Event("time"));
  }
}
