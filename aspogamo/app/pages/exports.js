// Every export, and the files that there are.
import { button, card, fill, h, icon, select, tickBox, words } from "../report/dom.js";
import { TEAMS } from "../report/match.js";
import { get, post } from "./api.js";
import { bytes, dialog, field, form, progress, submit, textBox } from "./feedback.js";

// A format that is not described here is still offered, under its own name.
const FORMATS = {
  sportscode: ["Sportscode timeline", "Possessions, restarts, shots, presses and each player’s touches, on the video’s clock."],
  clips: ["Clips", "One MP4 of the events that you choose."],
  video: ["Overlay video", "The match with its marks, beside the top view. It is slow for a whole match."],
  statsbomb: ["StatsBomb", "Events with 360 freeze frames, for mplsoccer and kloppy."],
  spadl: ["SPADL", "Actions for socceraction’s VAEP and expected threat."],
  epts: ["FIFA EPTS", "Tracking in FIFA’s transfer format."],
  cdf: ["Common Data Format", "Tracking as JSON lines."],
  parquet: ["Parquet", "Tracking with names, for Python, R and databases."],
  mot: ["MOT", "Boxes and identities, for tracking benchmarks."],
  soccernet: ["SoccerNet", "Game state, for that benchmark."],
};
const RESULTS = {
  "report.html": "The report: one file that can be mailed",
  "events.csv": "Passes, shots, restarts, turnovers and pressures",
  "running.csv": "Distance, speed bands and sprints",
  "players.csv": "Names and numbers",
  "play.csv": "In play or dead, and who has the ball",
  "tracking.csv": "Every position. A match is too long for a spreadsheet",
};

export const exportsTab = {
  id: "export",
  title: "Export",
  onState(page) {
    for (const [format, job] of Object.entries(page.state.exporting)) page.sheet.querySelector(`[data-format=${format}] .progress`)?.replaceWith(progress(job));
  },
  draw(page) {
    const { state, choices } = page;
    const [results, formats] = [h("div.files"), h("div.formats")];
    const show = () => {
      const { files, formats: offered } = page.listed;
      const own = Object.keys(RESULTS).flatMap((name) => files.filter((file) => file.name === name));
      const rank = (format) => (format in FORMATS ? Object.keys(FORMATS).indexOf(format) : Infinity);
      fill(results, own.map((file) => fileRow(page, file, RESULTS[file.name])));
      fill(formats, offered.toSorted((a, b) => rank(a) - rank(b)).map((format) => formatRow(page, format, files.filter(({ name }) => name.startsWith(`exports/${format}/`)))));
    };
    if (page.listed) show();
    get(`${page.base}/files`).then((listed) => JSON.stringify(listed) !== JSON.stringify(page.listed) && ((page.listed = listed), show()));
    const bound = (label, name, placeholder) => field(label, textBox({ value: choices[name], placeholder, oninput: ({ target }) => (choices[name] = target.value.trim()) }));
    const reveal = button("", [icon("folder"), "Show the folder"], () => post(`${page.base}/reveal`));
    return h(
      "div.exporting",
      card("For other tools", "An export holds every correction made before it.", h("div.fields", bound("From, in the video", "start", "0:00"), bound("Up to", "end", "The end")), state.failures.export && h("p.trouble", { role: "alert" }, state.failures.export), formats),
      card("Results", state.is_updating ? "These are taking in your last corrections." : "These are kept up to date.", results, h("p.note", h("bdi", state.folder)), h("p", reveal)),
    );
  },
};

function fileRow(page, { name, bytes: size }, about) {
  const href = `api/${page.base}/files/${name.split("/").map(encodeURIComponent).join("/")}`;
  return h("a.file", { href, download: true }, icon("download"), h("span.stack", h("bdi", name.split("/").at(-1)), about && h("small", about)), h("small.unbroken", bytes(size)));
}

function formatRow(page, format, files) {
  const { state, choices } = page;
  const [title, about] = FORMATS[format] ?? [format, ""];
  const job = state.exporting[format];
  const send = (choice) => page.send("export", { format, start: choices.start ?? "", end: choices.end ?? "", ...choice });
  const start = () => (format === "clips" ? chooseClips(page, send) : send());
  return h(
    "div.format",
    { "data-format": format },
    h("div", h("b", title), h("p.note", about), job && progress(job), files.toSorted((a, b) => b.made_s - a.made_s).map((file) => fileRow(page, file))),
    job ? button("", "Stop", () => page.send("stop-export", { format })) : button("", format === "clips" ? "Choose…" : "Export", start, { "aria-label": `Export ${title}` }),
  );
}

function chooseClips({ match, listed }, send) {
  const kinds = new Set(["shot"]);
  let who = {};
  const subjects = [[who, "Everyone"], ...TEAMS.map((team) => [{ team }, match.teams[team]]), ...match.players.map(({ id }) => [{ player: id }, match.fullName(id)])];
  const box = (kind) => tickBox(words(kind), kinds.has(kind), (isOn) => (isOn ? kinds.add(kind) : kinds.delete(kind)));
  const make = () => (kinds.size ? send({ events: [...kinds], ...who }) : Promise.reject(new Error("Tick at least one kind of event.")));
  const whose = field("Whose", select("Whose", subjects, who, (chosen) => (who = chosen)));
  dialog("Clips of which events?", (attempt) => form(() => attempt(make), h("div.kinds", listed.kinds_of_clip.map(box)), whose, h("footer", submit("Export"))));
}
