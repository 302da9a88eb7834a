"""Sportscode's XML timeline. Times are on the video's clock."""

import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from aspogamo.drawing.legend import Legend
from aspogamo.game.event import RESTARTS
from aspogamo.game.highlights import MARGINS_S, Choice, highlights
from aspogamo.game.wording import event_words, player_words
from aspogamo.run.run import Run

KINDS = ("possession", "goal", "shot", *RESTARTS, "turnover", "high_press", "touch")
FULL_COLOUR = 2**16 - 1
NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def write_sportscode(run: Run, path: Path, choice: Choice) -> None:
    root, legend = ElementTree.Element("file"), Legend.of(run)
    instances, rows = ElementTree.SubElement(root, "ALL_INSTANCES"), {}
    for number, highlight in enumerate(highlights(run, choice).to_dict("records"), 1):
        team, kind, player = highlight["team"], highlight["kind"], highlight["player"]
        team_name = run.team_names[team] + (f" ({team})" if len(set(run.team_names.values())) == 1 else "")
        code = f"{team_name} {player_words(run.match, player) if kind == 'touch' else event_words(kind)}"
        rows[code] = (kind == "touch", team != "home", list(MARGINS_S).index(kind), len(code)), legend.colour(team)
        start_s, end_s = (f"{highlight[name] / run.facts.video_speed:.2f}" for name in ("start_s", "stop_s"))
        instance = _element(instances, "instance", ID=number, start=start_s, end=end_s, code=code)
        labels = {
            "Team": team_name,
            "Period": highlight["period"],
            "Player": player_words(run.match, player),
            "To": player_words(run.match, highlight["to_player"]),
            "Outcome": event_words(highlight["outcome"]),
            "Zone": event_words(highlight["zone"]),
            "Evidence": "inferred" if highlight["inferred"] else "seen",
        }
        for group, text in labels.items():
            if text != "":
                _element(instance, "label", group=group, text=text)
    listed = ElementTree.SubElement(root, "ROWS")
    for order, code in enumerate(sorted(rows, key=lambda code: (rows[code][0], code)), 1):
        blue, green, red = (part * FULL_COLOUR // 255 for part in rows[code][1])
        _element(listed, "row", sort_order=order, code=code, R=red, G=green, B=blue)
    ElementTree.indent(root)
    ElementTree.ElementTree(root).write(path, "utf-8", xml_declaration=True)


def _element(parent: ElementTree.Element, tag: str, **children: Any) -> ElementTree.Element:
    element = ElementTree.SubElement(parent, tag)
    for name, value in children.items():
        ElementTree.SubElement(element, name).text = NOT_IN_XML.sub(" ", str(value))
    return element
