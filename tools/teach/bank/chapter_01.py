"""The numbers of the problems on least squares."""

from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.random import Generator

import hatmatrix as hm


def five_points(rng: Generator) -> Numbers:
    """Build whole responses from a line and residuals orthogonal to it."""
    dx, x_bar = np.arange(-2, 3), rng.integers(3, 8)
    slope, y_bar = rng.choice([-3, -2, 2, 3]), rng.integers(11, 20)
    bend, wave = np.array([2, -1, -2, -1, 2]), np.array([-1, 2, 0, -2, 1])
    e = rng.choice([-1, 1]) * bend + rng.integers(-1, 2) * wave
    dy = slope * dx + e
    return Numbers(
        x=x_bar + dx, y=y_bar + dy, x_bar=x_bar, y_bar=y_bar, dy=dy, e=e,
        sxy=dx @ dy, slope=slope, intercept=y_bar - slope * x_bar,
        rss=e @ e, tss=dy @ dy, r2=1 - (e @ e) / (dy @ dy),
    )  # fmt: skip


def flats(rng: Generator) -> Numbers:
    """Fit rents on rooms, and then on rooms and area."""
    rooms = rng.integers(1, 6, 60)
    area = (15 + 18 * rooms + rng.normal(0, 6, 60)).round()
    rent = 200 + rng.uniform(11, 15) * area - rng.uniform(70, 100) * rooms
    rows = pd.DataFrame({"rooms": rooms, "area": area})
    rows["rent"] = (rent + rng.normal(0, 30, 60)).round()
    one, two = hm.ols("rent ~ rooms", rows), hm.ols("rent ~ rooms + area", rows)
    printed = {
        "rooms alone": [one.intercept, *one.coef, np.nan, one.rss],
        "both": [two.intercept, *two.coef, two.rss],
    }
    shown = pd.DataFrame(printed, ["intercept", "rooms", "area", "RSS"]).round(
        1
    )
    b0, b_rooms, b_area, rss = shown["both"]
    alone, tss = (
        shown.loc["rooms", "rooms alone"],
        round(60 * np.var(rows.rent)),
    )
    size = rng.integers(62, 78)
    return Numbers(
        rows=rows, shown=shown, tss=tss, size=size, alone=alone, b0=b0,
        b_rooms=b_rooms, b_area=b_area, rss=rss, r2=1 - rss / tss,
        typical=np.sqrt(rss / 60), guess=b0 + 3 * b_rooms + size * b_area,
    )  # fmt: skip


def pinned_line(rng: Generator) -> Numbers:
    """Choose a point through which the line must pass."""
    a, b = rng.integers(1, 10, 2)
    return Numbers(a=a, b=b)


def animals(rng: Generator) -> Numbers:
    """Draw a power law, with one mass typed in grams."""
    mass = np.exp(rng.uniform(0, 6, 40)).round(1)
    power = rng.uniform(0.6, 0.85)
    energy = (70 * mass**power * rng.lognormal(0, 0.15, 40)).round()
    row = rng.choice(np.flatnonzero(mass > 20))
    typed = np.where(np.arange(40) == row, (1000 * mass).round(), mass)
    names = [f"S{i:02}" for i in range(1, 41)]
    table = pd.DataFrame({"species": names, "mass": typed, "energy": energy})
    first, mended = (hm.ols(np.log(m), np.log(energy)) for m in (typed, mass))
    return Numbers(
        table=table, species=names[row], typed=typed[row], mass=mass[row],
        first=first, mended=mended, residual=first.residuals[row],
        doubling=2 ** mended.coef[0],
    )  # fmt: skip
