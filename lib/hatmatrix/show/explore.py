"""A figure that the reader changes, alike in a notebook and on the site."""

import json
import math
import re
from collections.abc import Callable, Sequence
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from hatmatrix.show import inputs
from hatmatrix.show.control import Control, Point
from hatmatrix.show.figure import captioned, picture, require_words
from hatmatrix.show.frames import Frames, Setting
from hatmatrix.show.output import Once
from hatmatrix.show.stills import named, telling

MAX_FRAMES = 250


class Explorer:
    """What `explore` returns."""

    def __init__(self, html: str, caption: str) -> None:
        self._html, self._caption = html, caption
        bundle = {"text/html": html, "text/plain": repr(self)}
        self._ipython_display_ = Once(bundle.copy)

    def __repr__(self) -> str:
        return f"<Explorer: {self._caption}>"

    def save(self, path: str | Path) -> None:
        """Write a web page that works by itself, with no Python or network.

        Mathematics in the caption is left as TeX.
        """
        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise ValueError(
                f"An explorer is saved as .html, and {str(path)!r} is not. For "
                "one frame, call the drawing function and use its savefig."
            )
        Path(path).write_text(
            '<!doctype html><html lang="en"><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width">'
            f"<title>{escape(self._caption)}</title>"
            f'<main style="font-family: sans-serif">{self._html}</main></html>',
            encoding="utf-8",
        )


def explore(
    draw: Callable[..., Figure],
    slider: Control | Point,
    choice: Control | None = None,
    *,
    caption: str,
    alt: str,
    stills: Sequence[Any] | None = None,
) -> Explorer:
    """Display a picture that the reader can change, and return it.

    Every frame is drawn now, which takes a few seconds. The result then needs
    no kernel, so it works on the website and in a notebook that is reopened.
    In a script nothing is displayed: use `Explorer.save`.

    Parameters
    ----------
    draw : function
        Takes one value of each control, or two of a point, and returns a new
        figure, always with the same axes.
    slider : Control or Point
        The values along a slider, or a point to drag.
    choice : Control, optional
        A few values, shown as buttons. There may be 250 frames in all.
    caption, alt : str
        As for `figure`. The current values are added to the alt text.
    stills : list, optional
        The two or three frames for the printed book. Each is a value, or a
        tuple of the arguments of ``draw``, and a number selects the nearest
        frame. The default is the opening frame and one or two far from it.
    """
    require_words(caption, alt)
    point = slider if isinstance(slider, Point) else None
    sliders = [slider.x, slider.y] if isinstance(slider, Point) else [slider]
    controls = sliders if choice is None else [*sliders, choice]
    if (count := math.prod(len(c.values) for c in controls)) > MAX_FRAMES:
        raise ValueError(
            f"These controls make {count} frames, and the most is "
            f"{MAX_FRAMES}. Give them fewer values."
        )
    printed = [] if stills is None else named(stills, controls)
    frames = Frames(draw, controls, point)
    printed = printed or telling(sliders, choice, frames.first.get_figheight())
    opening = picture(
        frames.first,
        frames.svgs[frames.start],
        f"{alt} {frames.describe(frames.start)}.",
        frames.spans,
        overlay=inputs.handle(point) if point else "",
    )
    body = inputs.form(sliders, choice) + opening
    body += _player(frames, alt, printed)
    html = captioned(body, caption, "hm-figure hm-explorer")
    explorer = Explorer(html, caption)
    explorer._ipython_display_()
    return explorer


def _player(frames: Frames, alt: str, stills: list[Setting]) -> str:
    """Pack the frames, with the script that switches between them."""
    # Frames share most of their SVG elements, so each is stored only once.
    pieces: dict[str, int] = {}
    recipes = [
        [pieces.setdefault(e, len(pieces)) for e in re.split("(?=<[^/])", svg)]
        for svg in frames.svgs.values()
    ]
    data = {
        "pieces": list(pieces),
        "frames": recipes,
        "alt": alt,
        "settings": [frames.describe(at) for at in frames.svgs],
        "texts": [control.texts for control in frames.controls],
        "stops": frames.stops,
        "stills": [
            (list(frames.svgs).index(at), frames.setting(at)) for at in stills
        ],
    }
    payload = json.dumps(data, separators=(",", ":")).replace("<", r"\u003c")
    style, script = (
        (files("hatmatrix.show") / name).read_text("utf-8")
        for name in ("explorer.css", "explorer.js")
    )
    return (
        f'<hm-frames><script type="application/json">{payload}</script>'
        f"</hm-frames><style>{style}</style>"
        f'<script type="module">{script}</script>'
    )
