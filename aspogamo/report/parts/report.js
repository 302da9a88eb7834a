// The report: a match's page with no server behind it.
import { corners } from "./corners.js";
import { eventsTab } from "./events.js";
import { Match } from "./match.js";
import { check } from "./moments.js";
import { overview } from "./overview.js";
import { MatchPage } from "./page.js";
import { passing } from "./passing.js";
import { running } from "./running.js";
import { shape } from "./shape.js";

export async function showReport(contents) {
  const page = new MatchPage(await Match.of(contents), [overview, eventsTab(), passing, shape, corners, running, check]);
  const open = () => page.open(location.hash.slice(1));
  document.body.append(page.element);
  addEventListener("hashchange", open);
  addEventListener("keydown", (event) => page.press(event));
  open();
}
