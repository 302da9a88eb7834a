// Choosing on the disk. A browser's own dialog would hand over a copy, and never say where the file lies.
import { button, counted, empty, fill, h, icon, iconButton } from "../report/dom.js";
import { get } from "./api.js";
import { bytes, dialog, form, textBox } from "./feedback.js";

// `wanted` is "video", "folder" or "run". `onChoice` gets a list of paths.
export function chooseFiles(title, wanted, onChoice) {
  dialog(
    title,
    (attempt, close) => {
      const [places, items, address] = [h("nav.places"), h("div.items"), textBox({ "aria-label": "Folder", dir: "ltr" })];
      const confirm = button(".primary", "", () => attempt(() => onChoice(wanted === "video" ? [...chosen] : [here.path])));
      const chosen = new Set();
      let here = {};

      function showChoice() {
        confirm.disabled = wanted === "video" ? !chosen.size : wanted === "run" && !here.is_run;
        confirm.textContent = wanted !== "video" ? "Choose this folder" : chosen.size > 1 ? `Choose ${counted(chosen.size, "video")}` : "Choose";
      }
      function item({ name, path, kind, bytes: size }) {
        if (kind === "video") {
          const onchange = ({ target }) => (target.checked ? chosen.add(path) : chosen.delete(path), showChoice());
          const ondblclick = () => attempt(() => onChoice([path]));
          return h("label.item", { ondblclick }, h("input", { type: "checkbox", checked: chosen.has(path), onchange }), h("bdi", name), h("small", bytes(size)));
        }
        const open = kind === "run" && wanted === "run" ? () => attempt(() => onChoice([path])) : () => go(path);
        return button(".plain.item", [icon("folder"), h("bdi", name), kind === "run" && h("small", "Results")], open);
      }
      async function show(path) {
        here = await get(`files?path=${encodeURIComponent(path)}`);
        if (here.file && wanted === "video") return onChoice([here.file]);
        address.value = here.path;
        const listed = here.items.filter(({ kind }) => kind !== "video" || wanted === "video");
        fill(places, here.places.map(({ name, path }) => button(".quiet", name, () => go(path), { "aria-current": path === here.path && "true" })));
        fill(items, listed.length ? listed.map(item) : empty(wanted === "video" ? "No videos or folders here" : "No folders here")).scrollTop = 0;
        showChoice();
        return false;
      }
      const go = (path) => attempt(() => show(path));
      showChoice();
      go("");
      return [
        form(() => go(address.value), iconButton("up", "Up one folder", () => go(here.parent)), address),
        h("div.browser", places, items),
        h("footer", wanted === "video" && h("span.note", "Tick two files if each holds a half."), button("", "Cancel", close), confirm),
      ];
    },
    ".chooser",
  );
}
