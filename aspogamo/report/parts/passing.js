// A team's pass network, its pass map, and each player's passing.
import { card, counted, empty, figure, h, percent, svg } from "./dom.js";
import { describe } from "./events.js";
import { arrow, key, marker, pitch } from "./pitch.js";
import { table } from "./table.js";

const MOST_LINKS = 28;
const FORWARD_M = 5;
const order = { column: 1, sign: -1 };
const mean = (values) => (values.length ? values.reduce((sum, value) => sum + value, 0) / values.length : null);
const isComplete = ({ outcome }) => outcome === "complete";
const hasEnds = ({ x, end_x }) => x != null && end_x != null;

export const passing = {
  id: "passing",
  title: "Passing",
  draw(page) {
    const { match, choices } = page;
    const passes = match.likelyEvents(choices.period).filter((event) => event.team === choices.team && match.isPass(event)).map((event) => match.turned(event));
    const filters = h("div.filters", page.teamChoice(), page.periodChoice(), page.playerChoice("All players"), h("span.note", "Attacking to the right"));
    if (!passes.length) return [filters, h("section.card", empty("No passes were found for this team"))];
    return [filters, h("div.pair", network(page, passes.filter(isComplete).filter(hasEnds)), passMap(page, passes)), players(page, passes)];
  },
};

function network(page, passes) {
  const { match, choices } = page;
  const [touches, links] = [new Map(), new Map()];
  const add = (map, name, value) => map.set(name, [...(map.get(name) ?? []), value]);
  for (const { player, to_player, x, y, end_x, end_y } of passes.filter(({ player, to_player }) => match.byId.has(player) && match.byId.has(to_player))) {
    add(touches, player, { x, y });
    add(touches, to_player, { x: end_x, y: end_y });
    add(links, JSON.stringify([player, to_player].sort()), 1);
  }
  const place = (id) => ({ x: mean(touches.get(id).map(({ x }) => x)), y: mean(touches.get(id).map(({ y }) => y)) });
  const commonest = [...links].map(([pair, each]) => [JSON.parse(pair), each.length]).sort((a, b) => b[1] - a[1]).slice(0, MOST_LINKS);
  const link = ([pair, count]) => {
    const [[from, to], weight] = [pair.map(place), count / Math.max(commonest[0][1], 4)];
    const opacity = choices.player && !pair.includes(choices.player) ? 0.1 : 0.35 + 0.55 * weight;
    const title = svg("title", `${pair.map((id) => match.nameOf(id)).join(" and ")}: ${counted(count, "pass", "passes")}`);
    return svg("line.link", { x1: from.x, y1: -from.y, x2: to.x, y2: -to.y, "stroke-width": 0.15 + 1.2 * weight, opacity }, title);
  };
  const most = Math.max(...[...touches.values()].map((each) => each.length));
  const node = ([id, each]) => {
    const onclick = () => page.choose({ player: choices.player === id ? "" : id });
    const look = { size: 0.8 + (0.4 * each.length) / most, caption: match.byId.get(id).name.split(" ").at(-1), class: id === choices.player && "chosen" };
    return marker(match, match.byId.get(id), { ...place(id), ...look, onclick });
  };
  return card("Pass network", "Where each player passed and received on average. Thicker lines are more passes.", pitch(match, "Pass network", {}, commonest.map(link), [...touches].map(node)));
}

function passMap(page, passes) {
  const { match, choices } = page;
  const shown = passes.filter(hasEnds).filter(({ player }) => !choices.player || player === choices.player);
  const mark = (pass) => arrow(isComplete(pass) ? "" : pass.outcome ? ".failed" : ".unknown", pass, describe(match, pass), { onclick: () => page.playEvent(pass) });
  const arrows = svg("g", { style: { "--crowding": Math.max(0.3, Math.min(1, 60 / shown.length)) } }, shown.map(mark));
  const note = `${counted(shown.length, "pass", "passes")} with both ends known. Click one to play it.`;
  return card("Pass map", note, pitch(match, "Pass map", {}, arrows), key(["line", "Complete"], ["line.failed", "Intercepted or out"], ["line.unknown", "Unknown"]));
}

function players(page, passes) {
  const { match } = page;
  const rows = match.players.filter(({ team }) => team === page.choices.team).map(({ id }) => {
    const own = passes.filter(({ player }) => player === id);
    return { id, own, whole: own.filter(hasEnds), received: passes.filter((pass) => pass.to_player === id && isComplete(pass)).length };
  });
  const completed = ({ own }) => mean(own.filter(({ outcome }) => outcome).map((pass) => Number(isComplete(pass))));
  const length = ({ whole }) => mean(whole.map(({ x, y, end_x, end_y }) => Math.hypot(end_x - x, end_y - y)));
  const columns = [
    { title: "Player", value: ({ id }) => match.nameOf(id), show: ({ id }) => match.chip(id) },
    { title: "Passes", value: ({ own }) => own.length },
    { title: "Completed", value: completed, show: (row) => percent(completed(row) ?? NaN) },
    { title: "Forward", hint: `At least ${FORWARD_M} m up the pitch`, value: ({ whole }) => whole.filter(({ x, end_x }) => end_x - x >= FORWARD_M).length },
    { title: "Mean length", unit: "m", value: length, show: (row) => figure(length(row)) },
    { title: "Received", value: ({ received }) => received },
  ];
  return card("Players", "Click a player to see only those passes.", table(columns, rows, order, ({ id }) => (page.choose({ player: id }), page.sheet.scrollTo(0, 0))));
}
