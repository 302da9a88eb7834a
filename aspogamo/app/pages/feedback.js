// Messages, dialogs and fields.
import { button, empty, fill, h, iconButton } from "../report/dom.js";

const TOAST_MS = 6000;
let toastTimer = 0;

export function toast(text, { isFailure = false, action } = {}) {
  const element = document.getElementById("toast");
  fill(element, text && h(isFailure ? "p.failure" : "p", h("span", text), action && button(".quiet", ...action)));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(element), TOAST_MS);
}

// `build(attempt, close)` gives the content. `attempt(work)` closes the dialog, or shows in it why the work failed.
export function dialog(title, build, kind = "") {
  const element = h(`dialog${kind}`, { onclose: () => element.remove(), "aria-label": title });
  const [problem, close] = [h("div.problem", { role: "alert" }), () => element.close()];
  async function attempt(work, isInsisting = false) {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      if ((await work(isInsisting)) !== false) close();
      fill(problem);
    } catch (error) {
      fill(problem, h("p", error.message), error.canInsist && button("", "Use it anyway", () => attempt(work, true)));
    }
    element.ariaBusy = null;
  }
  fill(element, h("header.split", h("h2", title), iconButton("close", "Close", close)), build(attempt, close), problem);
  document.body.append(element);
  element.showModal();
}

export function form(onSubmit, ...children) {
  return h("form", { onsubmit: (event) => (event.preventDefault(), onSubmit()) }, children);
}

export const submit = (label) => h("button.primary", { type: "submit" }, label);
export const field = (label, control, hint) => h("label.field", h("span", label), control, hint && h("small", hint));
export const textBox = (attributes) => h("input", { type: "text", dir: "auto", autocomplete: "off", spellcheck: "false", ...attributes });
export const brand = () => h("a.brand", { href: "#/" }, h("img", { src: "app/icon.svg", alt: "" }), "aspogamo");
export const fileName = (path) => path.split(/[\\/]/).at(-1);
export const bytes = (count) => (count >= 1e9 ? `${(count / 1e9).toFixed(1)} GB` : count >= 1e6 ? `${Math.round(count / 1e6)} MB` : `${Math.ceil(count / 1e3)} kB`);

export function failure(error) {
  return { element: h("div.page", h("header.bar", brand()), h("main.sheet", empty("This match cannot be opened", error.message), h("p.centred", h("a", { href: "#/" }, "Back to the matches")))) };
}

export function progress({ is_waiting, stage, share, left_s }) {
  const left = left_s == null ? "" : left_s < 60 ? "under a minute left" : left_s < 5400 ? `about ${Math.round(left_s / 60)} min left` : `about ${(left_s / 3600).toFixed(1)} hours left`;
  const words = is_waiting ? "Waiting its turn" : [stage || "Starting", share > 0 && `${Math.floor(100 * share)}%`, left].filter(Boolean).join(" · ");
  return h("div.progress", h("progress", { value: (share > 0 || is_waiting) && share }), h("span.note", words));
}
