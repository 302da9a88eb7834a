// The list of matches, and how far each has got.
import { Match } from "../report/match.js";
import { button, clock, empty, fill, h, icon, iconButton } from "../report/dom.js";
import { get, poll, post } from "./api.js";
import { chooseFiles } from "./chooser.js";
import { brand, dialog, fileName, progress } from "./feedback.js";

export function libraryScreen() {
  const [list, cards] = [h("div.matches"), new Map()];
  const addButton = () => h("a.button.primary", { href: "#/new" }, icon("plus"), "Add a match");
  const top = h("div.split.title", h("h1", "Matches"), h("div.filters", button("", "Open results…", openResults), addButton()));
  const welcome = h(
    "section.card.welcome",
    h("h2", "From a match video to tracking data"),
    h("ol.steps", STEPS.map(([title, text]) => h("li", h("b", title), h("p", text)))),
    h("p", addButton()),
  );
  const element = h("div.page", h("header.bar", brand(), button(".quiet.last", "Quit", quit)), h("main.sheet.narrow", top, list));
  const polling = poll(async () => {
    const { matches } = await get("library");
    const shown = matches.map((match) => {
      const { tracking, ...rest } = match;
      const look = JSON.stringify([rest, Boolean(tracking)]);
      if (cards.get(match.key)?.look !== look) cards.set(match.key, { look, element: matchCard(match, () => polling.now()) });
      if (tracking) fill(cards.get(match.key).element.querySelector(".state"), progress(tracking));
      return cards.get(match.key).element;
    });
    if (!shown.length) shown.push(welcome);
    if (shown.length !== list.children.length || shown.some((card, index) => card !== list.children[index])) fill(list, shown);
  });

  function quit() {
    dialog("Quit aspogamo?", (attempt, close) => [
      h("p", "Your corrections are saved. Any tracking goes on from where it stopped when you next open aspogamo."),
      h("footer", button("", "Cancel", close), button(".primary", "Quit", () => attempt(leave))),
    ]);
  }
  async function leave() {
    await post("quit");
    polling.stop();
    fill(element, empty("aspogamo has stopped", "You can close this tab."));
  }
  document.title = "Matches · aspogamo";
  return { element, close: polling.stop };
}

const STEPS = [
  ["Choose a video", "A broadcast or a wide club camera. It stays where it is, and nothing leaves this computer."],
  ["Let it run", "Every player and the ball are tracked, on camera or off. You can close this tab meanwhile."],
  ["Check, study, export", "Answer a few questions with pictures. Then watch events, study shape and running, and export."],
];

function openResults() {
  chooseFiles("Open a folder of results", "run", async ([path]) => {
    location.hash = `#/match/${(await post(`results?path=${encodeURIComponent(path)}`)).key}`;
  });
}

function matchCard({ key, name, teams, folder, has_video, has_results, is_calibrating, tracking, failure, needs_camera, cover }, refresh) {
  const address = `#/match/${key}`;
  const command = (kind, label, path) => button(kind, label, () => post(`match/${key}/${path}`).then(refresh));
  const known = cover && Object.assign(new Match(), cover);
  const title = known && known.teams.home !== "Home" ? [known.teamTitle("home"), h("span.versus", "v"), known.teamTitle("away")] : h("bdi", teams.every(Boolean) ? teams.join(" v ") : (cover?.name ?? name));
  const isReady = has_results && !tracking;
  let [state, actions] = [h("p.note", "Paused. It goes on from where it stopped."), [command("", "Resume", "track")]];
  if (tracking) actions = [command("", "Pause", "pause")];
  else if (is_calibrating) [state, actions] = [h("p.note", "The calibration window is open. Save and close it, and tracking starts again."), []];
  else if (failure) [state, actions] = [h("p.trouble", failure), [needs_camera && command("", "Set the camera by hand…", "calibrate"), command("", "Try again", "track")]];
  else if (has_results) [state, actions] = [cover && h(`span.grade.level-${cover.verdict.level}`, cover.verdict.title), []];
  else if (!has_video) [state, actions] = [h("p.trouble", "Its folder has moved, or its drive is not connected."), []];
  const remove = () =>
    dialog("Remove this match from the list?", (attempt, close) => [
      h("p", "The video stays where it is, and so do any results, in ", h("bdi", folder), "."),
      h("footer", button("", "Cancel", close), button(".primary", "Remove", () => attempt(() => post(`match/${key}/remove`).then(refresh)))),
    ]);
  const picture = cover && h("img", { src: `api/match/${key}/cover`, alt: "", onerror: ({ target }) => target.remove() });
  return h(
    "article.card.match",
    h("a.cover", { href: isReady && address, tabindex: -1, "aria-hidden": "true" }, icon("film"), picture),
    h("div.about", h("h2", h("a", { href: isReady && address }, title)), h("p.note", { title: folder }, cover && `${clock(cover.duration_s)} · `, h("bdi", fileName(folder))), h("div.state", state)),
    h("div.filters", actions, isReady && h("a.button", { href: address }, "Open"), iconButton("close", "Remove from the list", remove)),
  );
}
