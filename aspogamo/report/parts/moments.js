// The moments most likely to be wrong, each with what to do about it.
import { button, empty, h } from "./dom.js";

export const check = {
  id: "check",
  title: "Worth checking",
  isOnStage: true,
  count: ({ match }) => match.moments.length,
  draw: (page) =>
    page.match.moments.length
      ? momentList(page, page.match.moments)
      : empty("Nothing stands out", "No doubtful identity or impossible speed, and no long loss of the camera, a player or the ball."),
};

export function momentList(page, moments, actionFor = () => null) {
  const { match } = page;
  const picture = (src, index) => h("figure", h("img", { src, alt: "" }), h("figcaption", index ? "Elsewhere" : "Here"));
  const item = (moment) => {
    const text = moment.text.replace("{player}", () => match.fullName(moment.player));
    const words = h("div", h("p.heading", h("b", moment.kind), h("span.note", match.when(moment.clock_s))), h("p", text), h("p.note", moment.advice));
    return h("li", button(".plain.moment", [words, moment.pictures.map(picture)], () => page.showMoment(moment.clock_s, moment.player)), actionFor(moment));
  };
  return h("ol.list", moments.map(item));
}
