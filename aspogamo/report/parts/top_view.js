// The players from above, at the playhead.
import { fill, h, svg } from "./dom.js";
import { key, marker, pitch, placed } from "./pitch.js";
import { DECIMETRES_PER_M, locate, placeOf } from "./samples.js";

const NARROW = matchMedia("(max-width: 560px)"); // a phone, on which the pitch stands upright

export class TopView {
  showsErrors = false;
  inView = () => null; // the app's people in the picture, which are newer than the results

  constructor(page) {
    this.page = page;
    this.element = h("div.top-view");
    NARROW.addEventListener("change", () => this.draw());
  }

  draw() {
    this.markers = new Map();
    [this.view, this.errors, this.estimated, this.seen] = [svg("path.in-view"), svg("path.errors"), svg("g"), svg("g")];
    this.ball = svg("g.ball", svg("circle", { r: 1 }));
    this.absence = h("p.absence", "No positions at this time");
    const diagram = pitch(this.page.match, "The players from above", { under: [this.view, this.errors] }, this.estimated, this.seen, this.ball);
    if (NARROW.matches && !this.page.picture) {
      const [left, top, width, height] = diagram.getAttribute("viewBox").split(" ");
      diagram.setAttribute("viewBox", [top, left, height, width].join(" "));
      diagram.classList.add("turned");
    }
    fill(this.element, diagram, this.absence, key(["dot", "Seen"], ["hollow", "Estimated"], ["square", "Keeper"], ["patch", "In the picture"]));
    this.show();
  }

  show() {
    const { match, playhead, chosen } = this.page;
    const moment = locate(match.positions, playhead.atS);
    const people = moment ? this.#people(moment) : [];
    const kept = new Map(people.map((person) => [person.key, this.markers.get(person.key) ?? this.#added(person)]));
    for (const [name, element] of this.markers) if (!kept.has(name)) element.remove();
    this.markers = kept;
    for (const person of people) {
      kept.get(person.key).setAttribute("transform", placed(person.x, person.y));
      kept.get(person.key).classList.toggle("chosen", Boolean(person.id) && person.id === chosen);
    }
    const circle = ({ x, y, error }) => `M${x - error},${-y}a${error},${error} 0 1 0 ${2 * error},0a${error},${error} 0 1 0 ${-2 * error},0`;
    this.errors.setAttribute("d", people.filter(({ id }) => this.showsErrors || id === chosen).map(circle).join(""));
    const ball = moment && placeOf(match.positions, match.players.length, moment);
    this.ball.setAttribute("class", ball ? (ball.seen ? "ball" : "ball estimated") : "absent");
    if (ball) this.ball.setAttribute("transform", placed(ball.x, ball.y));
    const corner = (xDm, index) => `${xDm[moment.row] / DECIMETRES_PER_M},${-match.positions.viewYDm[index][moment.row] / DECIMETRES_PER_M}`;
    this.view.setAttribute("d", moment && match.positions.viewXDm.length ? `M${match.positions.viewXDm.map(corner).join(" ")}z` : "");
    this.absence.hidden = Boolean(moment);
  }

  #people(moment) {
    const { match } = this.page;
    const inView = this.inView();
    const found = match.players.map((player, column) => ({ ...player, ...placeOf(match.positions, column, moment) })).filter(({ x }) => x != null);
    const others = inView ? found.filter(({ id }) => !inView.some((person) => person.id === id)).map((person) => ({ ...person, seen: false })) : found;
    const errorOf = ({ id }) => found.find((person) => person.id === id && person.seen)?.error ?? 0;
    return [...others, ...(inView ?? []).map((person) => ({ ...person, error: errorOf(person) }))].map((person) => ({ ...person, key: [person.id || person.track, person.team, person.role, person.seen].join() }));
  }

  #added({ id, team, role, x, y, seen }) {
    const element = marker(this.page.match, { id, team, role }, { x, y, seen, onpointerdown: () => id && this.page.pickPlayer(id) });
    (seen ? this.seen : this.estimated).append(element);
    return element;
  }
}
