// Feeding a video element with pieces that the server makes as they are needed, for files that browsers cannot play.
import { request } from "./api.js";

const TYPE = 'video/mp4; codecs="avc1.42E01F"';
const PIECES_AHEAD = 5;
const KEPT_S = 60; // on either side of the playhead
const IDLE_MS = 50;
const once = (target, name) => new Promise((resolve) => target.addEventListener(name, resolve, { once: true }));

// Resolves when the element can be sought in. The feeding ends when the element is given another source, or none.
export async function stream(video, base, { piece_s, length_s }, onFailure) {
  const source = new MediaSource();
  video.src = URL.createObjectURL(source);
  await once(source, "sourceopen");
  URL.revokeObjectURL(video.src);
  source.duration = length_s;
  const buffer = source.addSourceBuffer(TYPE);
  const isHeld = (number) => Array.from({ length: buffer.buffered.length }).some((_, i) => buffer.buffered.start(i) <= (number + 0.5) * piece_s && (number + 0.5) * piece_s <= buffer.buffered.end(i));
  const change = (action) => (action(), once(buffer, "updateend"));

  async function feed() {
    while (source.readyState === "open") {
      const first = Math.floor(video.currentTime / piece_s);
      const wanted = Array.from({ length: video.paused ? 2 : PIECES_AHEAD }, (_, i) => first + i).find((number) => number * piece_s < length_s + piece_s && !isHeld(number));
      if (wanted === undefined) {
        await new Promise((resolve) => setTimeout(resolve, IDLE_MS));
        continue;
      }
      const piece = await (await request(`${base}/video/${wanted}`)).arrayBuffer();
      if (source.readyState !== "open") return;
      buffer.timestampOffset = wanted * piece_s;
      await change(() => buffer.appendBuffer(piece));
      if (video.currentTime > KEPT_S) await change(() => buffer.remove(0, video.currentTime - KEPT_S));
      if (video.currentTime + KEPT_S < source.duration) await change(() => buffer.remove(video.currentTime + KEPT_S, Infinity));
    }
  }
  feed().catch((error) => source.readyState === "open" && onFailure(error));
}
