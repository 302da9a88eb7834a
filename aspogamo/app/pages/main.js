// Which screen the address asks for. A screen has an `element`, and may have `open`, `press` and `close`.
import { fill } from "../report/dom.js";
import { failure, toast } from "./feedback.js";
import { libraryScreen } from "./library.js";
import { matchScreen } from "./match_screen.js";
import { newMatchScreen } from "./new_match.js";

let [screen, shown] = [null, null];

async function route() {
  const [, kind = "", key = "", tab] = location.hash.split("/");
  const wanted = `${kind}/${key}`;
  if (wanted !== shown) {
    screen?.close?.();
    [screen, shown] = [null, wanted];
    const made = kind === "match" ? await matchScreen(key).catch(failure) : kind === "new" ? newMatchScreen() : libraryScreen();
    if (shown !== wanted || screen) return made.close?.();
    fill(document.getElementById("screen"), (screen = made).element);
  }
  screen?.open?.(tab);
}

addEventListener("hashchange", route);
addEventListener("keydown", (event) => screen?.press?.(event));
addEventListener("unhandledrejection", ({ reason }) => toast(reason.message, { isFailure: true }));
route();
