// Adding a match. Only the video is needed.
import { button, card, fill, h, icon, iconButton } from "../report/dom.js";
import { post } from "./api.js";
import { chooseFiles } from "./chooser.js";
import { brand, field, fileName, form, submit, textBox } from "./feedback.js";
import { lineUpFields } from "./line_up.js";

export function newMatchScreen() {
  let videos = [];
  const boxes = Object.fromEntries(
    Object.entries({ home_name: "Home", away_name: "Away", start: "0:00", end: "The end", pitch: "Measured", place: "Beside the video" }).map(([name, placeholder]) => [name, textBox({ name, placeholder })]),
  );
  const names = () => ({ home: boxes.home_name.value, away: boxes.away_name.value });
  const lineUp = lineUpFields([], { home: "Home players", away: "Away players" }, names, (team, club) => (boxes[`${team}_name`].value ||= club));
  const [chosen, problem, replays, start] = [h("div.videos"), h("p.trouble", { role: "alert" }), h("input", { type: "checkbox", checked: true }), submit("Start tracking")];
  const joined = h("select", { "aria-label": "How the files follow one another" }, h("option", "Each file is a half"), h("option", "They are one recording, cut in pieces"));

  function show(paths) {
    videos = [...new Set(paths)];
    const choose = () => chooseFiles("Choose the match’s video", "video", (more) => void show([...videos, ...more]));
    const row = (path, index) =>
      h(
        "div.item",
        icon("film"),
        h("bdi", { title: path }, fileName(path)),
        index > 0 && iconButton("up", "Move up", () => show(videos.toSpliced(index - 1, 2, path, videos[index - 1]))),
        iconButton("close", "Leave out", () => show(videos.toSpliced(index, 1))),
      );
    const more = videos.length ? h("div.filters", button("", "Add another file…", choose), videos.length > 1 && joined) : button(".drop", [icon("film"), "Choose a video…"], choose);
    fill(chosen, videos.map(row), more);
    start.disabled = !videos.length;
  }
  async function add() {
    const typed = Object.fromEntries(Object.entries(boxes).map(([name, box]) => [name, box.value.trim()]));
    start.disabled = true;
    try {
      await post("matches", { ...typed, videos, joined: videos.length > 1 && joined.selectedIndex === 1, replays: replays.checked, line_up: lineUp.typed() });
      location.hash = "#/";
    } catch (error) {
      fill(problem, error.message);
      start.disabled = false;
    }
  }
  const browse = button("", "Choose…", () => chooseFiles("Where to put the results", "folder", ([path]) => void (boxes.place.value = path)));
  const options = h(
    "details.card",
    h("summary", "More options"),
    h("div.fields", field("Track from", boxes.start), field("Up to", boxes.end), field("Pitch, as in 105x68", boxes.pitch)),
    field("Put the results in", h("div.filters.unbroken", boxes.place, browse)),
    h("label.tick", replays, "The video may have replays. Untick for a scouting feed or a club camera."),
  );
  const teams = h("div.pair", field("Home team", boxes.home_name), field("Away team", boxes.away_name));
  const content = form(
    add,
    h("h1.title", "Add a match"),
    card("Video", "It is read where it lies, and never copied or uploaded.", chosen),
    card("Teams", "Optional, and you can give them later. You say which kit is whose once there are pictures.", teams, lineUp.element),
    options,
    h("footer", problem, h("a.button", { href: "#/" }, "Cancel"), start),
  );
  show([]);
  document.title = "Add a match · aspogamo";
  return { element: h("div.page", h("header.bar", brand()), h("main.sheet.narrower", content)) };
}
