// A run's contents, and what the page calls its people and times.
import { clock, h } from "./dom.js";
import { unpack } from "./samples.js";

export const TEAMS = ["home", "away"];
export const otherTeam = (team) => (team === "home" ? "away" : "home");

export class Match {
  static async of(contents) {
    return Object.assign(new Match(), contents, { positions: await unpack(contents.playback) }).named(contents.players);
  }

  // The app knows names sooner than the results do.
  named(players) {
    this.squad = players;
    this.byId = new Map([...this.players, ...players].map((player) => [player.id, player]));
    this.hasNumbers = players.some((player) => player.number != null);
    return this;
  }

  // An ordinal is no shirt number, so beside real ones it gets a question mark.
  badge(id) {
    const { number, role } = this.byId.get(id) ?? {};
    if (number == null && role === "goalkeeper") return "GK";
    return String(number ?? (id.match(/\d+$/)?.[0] ?? id.slice(-2)) + (this.hasNumbers ? "?" : ""));
  }

  nameOf(id) {
    const player = this.byId.get(id);
    if (!player) return id || "Unknown";
    if (player.name) return player.name;
    if (player.number != null) return `No. ${player.number}`;
    return player.role === "goalkeeper" ? "Goalkeeper" : `Player ${id.match(/\d+$/)?.[0] ?? id}`;
  }

  // For a sentence or a list, where no badge shows the team.
  fullName(id) {
    const player = this.byId.get(id);
    return player && !player.name ? `${this.teams[player.team]}’s ${this.nameOf(id).replace(/^[PG]/, (first) => first.toLowerCase())}` : this.nameOf(id);
  }

  paint(team, role = "player") {
    const own = this.paints[`${team}_${role}`] ?? this.paints[`${team}_player`] ?? this.paints.official_referee;
    const side = this.paints[`${team}_player`] ?? own;
    return { "--kit": own.fill, "--ink": own.ink, "--ring": own.ring, "--team": side.fill, "--team-ink": side.ink };
  }

  chip(id) {
    const player = this.byId.get(id);
    const badge = player && h("i.badge", { style: this.paint(player.team, player.role) }, this.badge(id));
    return h("span.chip", badge, h("bdi", this.nameOf(id)));
  }

  teamTitle(team) {
    return h("span.chip", h("i.swatch", { style: this.paint(team) }), h("bdi", this.teams[team]));
  }

  period(number) {
    return this.periods.find((period) => period.number === number) ?? { lead_s: 0, turn: 1 };
  }

  // Where something with a period and a time lies on the page's one running clock.
  at({ period, time_s }) {
    return time_s + this.period(period).lead_s;
  }

  // The video's own time, or the input's.
  timeAt(atS) {
    return atS - (this.periods.findLast((period) => period.from_s <= atS + 1e-3)?.lead_s ?? 0);
  }

  matchClockAt(atS) {
    const span = this.clock.find(({ start_s, end_s }) => start_s <= atS && atS <= end_s);
    return span && span.clock_at_start_s + atS - span.start_s;
  }

  when(atS) {
    return clock(this.matchClockAt(atS) ?? this.timeAt(atS));
  }

  likelyEvents(period) {
    return this.events.filter((event) => event.confidence >= this.event_words.likely && (!period || event.period === period));
  }

  isShot(event) {
    return this.event_words.shots.includes(event.type) || this.event_words.shot_outcomes.includes(event.outcome);
  }

  isPass(event) {
    return this.event_words.kicks.includes(event.type) && !this.isShot(event);
  }

  // So that the event's team attacks to the right.
  turned(event) {
    const turn = this.period(event.period).turn * (event.team === "home" ? 1 : -1);
    const places = ["x", "y", "end_x", "end_y"].map((name) => [name, event[name] == null ? null : turn * event[name]]);
    return { ...event, ...Object.fromEntries(places) };
  }
}
