"""Draw the frames of an explorer."""

import os
from collections.abc import Callable
from itertools import product

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure

from hatmatrix.core.types import Matrix
from hatmatrix.show.control import Control, Point
from hatmatrix.show.figure import render

# A run that keeps only the text outputs sets this, to draw one frame of each.
TEXT_VARIABLE = "HATMATRIX_TEXT_ONLY"

Setting = tuple[int, ...]  # the position of each control


class Frames:
    """An explorer's pictures, all drawn at once.

    So nothing that a later cell does can change them, and they need no kernel.
    """

    def __init__(
        self,
        draw: Callable[..., Figure],
        controls: list[Control],
        point: Point | None = None,
    ) -> None:
        self.draw, self.controls, self.point = draw, controls, point
        self.start = tuple(control.start for control in controls)
        self.first = self._figure(self.start)
        opening, self.spans = render(self.first)
        self.stops = _stops(self.first, point) if point else []
        self.svgs = {
            at: opening
            if at == self.start or TEXT_VARIABLE in os.environ
            else self._later(at)
            for at in product(*(range(len(c.values)) for c in controls))
        }

    def setting(self, at: Setting) -> list[tuple[str, str]]:
        """Pair each control's label with its value, as text."""
        pairs = zip(self.controls, at, strict=True)
        return [(control.label, control.texts[i]) for control, i in pairs]

    def describe(self, at: Setting) -> str:
        """Say in words how the controls are set."""
        return ", ".join(map(": ".join, self.setting(at)))

    def _later(self, at: Setting) -> str:
        # Reusing the first frame's layout stops the axes from jumping about,
        # and halves the time.
        with mpl.rc_context({"figure.constrained_layout.use": False}):
            fig = self._figure(at)
            fig.set_layout_engine(None)
            if len(fig.axes) != len(self.first.axes):
                raise ValueError("Every frame must have the same axes.")
            for ax, model in zip(fig.axes, self.first.axes, strict=True):
                ax.set_position(model.get_position(original=True))
            svg, spans = render(fig)
        self.spans += spans
        if self.point and fig.axes[0].axis() != self.first.axes[0].axis():
            raise ValueError(
                f"The first axes' limits change at {self.describe(at)}. Set "
                "xlim and ylim, so that the point stays under the pointer."
            )
        return svg

    def _figure(self, at: Setting) -> Figure:
        pairs = zip(self.controls, at, strict=True)
        try:
            fig = self.draw(*(control.values[i] for control, i in pairs))
        except Exception as error:
            error.add_note(f"While drawing the frame {self.describe(at)}.")
            raise
        if not isinstance(fig, Figure):
            raise TypeError("The drawing function must return its figure.")
        return fig


def _stops(fig: Figure, point: Point) -> list[list[float]]:
    """Locate the grid's lines, as fractions from the figure's top left."""
    ax, xs, ys = fig.axes[0], point.x.values, point.y.values
    grid = np.array(list(product(xs, ys)), dtype=float)
    inside: Matrix = (ax.transData - ax.transAxes).transform(grid)
    if not np.all(abs(inside - 0.5).round(9) <= 0.5):
        raise ValueError(
            f"{point.label!r} can leave the figure's first axes. Widen their "
            "limits, or narrow its values."
        )
    places = (ax.transData - fig.transFigure).transform(grid)
    across, down = places[:: len(ys), 0], 1 - places[: len(ys), 1]
    return [across.round(4).tolist(), down.round(4).tolist()]
