"""The four usual pictures of a least-squares fit's residuals."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import special

from hatmatrix.assess.diagnostics import (
    basis,
    cooks_distance,
    leverage,
    studentized_residuals,
)
from hatmatrix.core.types import Indices, Matrix, Vector
from hatmatrix.models.fit import Fit, require_fit
from hatmatrix.show import colours
from hatmatrix.show.figure import figure
from hatmatrix.show.style import label
from hatmatrix.tables.columns import listing

MANY = 1000  # above this many rows, the dots are a bitmap
SIMULATIONS = 999
CAPTION = (
    "If the model holds, both orange trends are flat and the sorted residuals "
    "keep close to the grey band. A row beyond a dashed curve has a Cook's "
    "distance above 0.5."
)


def diagnostics(
    fit: Fit, *, caption: str | None = None, alt: str | None = None
) -> Figure:
    """Display four plots that check a fit's mean, spread, tails and influence.

    The orange trends join the averages of groups of rows. The grey band holds
    each sorted residual 95% of the time under the normal model, so a few may
    stray. A row is named by its label or position. Rows of leverage 1 have no
    standardised residual, and appear in the first plot alone.

    Parameters
    ----------
    fit : Fit
        The result of `ols`. An exact fit raises ValueError.
    caption, alt : str, optional
        As for `figure`. The defaults say how to read the plots.

    Returns
    -------
    Figure
        In a script, save it: ``show.diagnostics(fit).savefig("fit.png")``.
    """
    require_fit(fit)
    if alt is None:
        alt = (
            f"Four plots of the {fit.n} residuals of a regression on "
            f"{listing(fit.names)}: residuals against fitted values, their "
            "size against fitted values, a normal quantile plot with a band, "
            "and standardised residuals against leverage."
        )
    caption = CAPTION if caption is None else caption
    return figure(draw_diagnostics(fit), caption=caption, alt=alt)


def draw_diagnostics(fit: Fit) -> Figure:
    """Draw the figure that `diagnostics` displays."""
    r = studentized_residuals(fit, external=False)
    counted = fit.data.w > 0
    rows = np.flatnonzero(~np.isnan(r) & counted)
    r, h, fitted = r[rows], leverage(fit)[rows], fit.fitted
    fig, axes = plt.subplots(2, 2, figsize=(6.4, 5.2), layout="constrained")
    mean, spread, tails, influence = axes.flat

    mean.axhline(0, color=colours.GUIDE, lw=1)
    points = fitted[counted], (np.sqrt(fit.data.w) * fit.residuals)[counted]
    _dots(mean, *points)
    mean.plot(*trend(*points), color=colours.RESIDUAL)
    name = "√weight × residual" if fit.data.is_weighted else "residual"
    mean.set(title="Mean", xlabel="fitted value", ylabel=name)

    _dots(spread, fitted[rows], np.sqrt(abs(r)))
    spread.plot(*trend(fitted[rows], np.sqrt(abs(r))), color=colours.RESIDUAL)
    spread.set(title="Spread", xlabel="fitted value", ylim=(0, None))
    spread.set_ylabel("√|standardised residual|")

    _tails(tails, fit, r, rows)
    _influence(influence, fit, r, h, rows)
    for ax in axes.flat:
        ax.locator_params(nbins=4)
    return fig


def trend(x: Vector, y: Vector) -> tuple[Vector, Vector]:
    """Average x and y in groups of about equal size, keeping ties together."""
    groups = int(np.clip(np.sqrt(len(x)) / 1.5, 2, 20))
    edges = np.quantile(x, np.arange(1, groups) / groups)
    # Fitted values that ought to be equal can differ by rounding.
    cut = np.searchsorted(edges + 1e-9 * np.ptp(x), x)
    _, group, size = np.unique(cut, return_inverse=True, return_counts=True)
    return np.bincount(group, x) / size, np.bincount(group, y) / size


def envelope(fit: Fit, rows: Indices, ranks: Indices) -> Matrix:
    """Give 95% limits for these ranks of the rows' standardised residuals."""
    levels = np.array([0.025, 0.975])
    if fit.n > MANY and fit.df_resid > 0.9 * fit.n:
        # The residuals are then nearly independent normals, and the k-th of
        # m independent uniforms has a beta law.
        k, m = ranks + 1, len(rows)
        ends = special.ndtri(special.betaincinv(k, m + 1 - k, levels[:, None]))
        # Estimating the mean and σ removes this share of the k-th's variance.
        u = k / (m + 1)
        z = special.ndtri(u)
        density = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
        share = density**2 * (fit.data.intercept + z**2 / 2) / (u * (1 - u))
        return z + (ends - z) * np.sqrt(1 - share)
    Q = basis(fit)
    e = np.random.default_rng(0).standard_normal((SIMULATIONS, Q.shape[0]))
    e *= fit.data.w > 0
    e -= (e @ Q) @ Q.T
    sigma = np.linalg.norm(e, axis=1, keepdims=True) / np.sqrt(fit.df_resid)
    r = e[:, rows] / (sigma * np.sqrt(1 - leverage(fit)[rows]))
    return np.quantile(np.sort(r)[:, ranks], levels, axis=0)


def _dots(ax: Axes, x: Vector, y: Vector) -> None:
    many = len(x) > MANY
    size, alpha = (2, 0.4) if many else (3.5, 0.65)
    [dots] = ax.plot(x, y, "o", color=colours.DATA, ms=size, mew=0, alpha=alpha)
    dots.set_rasterized(many)


def _tails(ax: Axes, fit: Fit, r: Vector, rows: Indices) -> None:
    z = special.ndtri((np.arange(len(r)) + 0.5) / len(r))
    ranks = np.unique(np.searchsorted(z, np.linspace(z[0], z[-1], 80)))
    low, high = envelope(fit, rows, ranks)
    ax.fill_between(z[ranks], low, high, color=colours.GUIDE, alpha=0.3, lw=0)
    _dots(ax, z, np.sort(r))
    ax.set(title="Tails", xlabel="normal quantile")
    ax.set_ylabel("standardised residual")


def _influence(ax: Axes, fit: Fit, r: Vector, h: Vector, rows: Indices) -> None:
    right, top = min(1.15 * h.max(), 1) or 1, 1.35 * abs(r).max()
    grid = np.linspace(0, right, 60)[1:]
    edge = np.sqrt(0.5 * fit.rank * (1 - grid) / grid)  # where D is 0.5
    ax.plot(grid, np.outer(edge, [1, -1]), "--", color=colours.GUIDE, lw=1)
    ax.axhline(0, color=colours.GUIDE, lw=1)
    _dots(ax, h, r)
    distance = cooks_distance(fit)[rows]
    i = int(distance.argmax())
    ax.plot(h[i], r[i], "o", color=colours.RESIDUAL)
    side = 1 if r[i] > 0 else -1  # the label goes in the empty margin
    name = rows[i] if fit.data.index is None else fit.data.index[rows[i]]
    text = f"row {name}: D = {distance[i]:.2g}"
    box = {"facecolor": "white", "lw": 0, "pad": 1}
    offset = (-2, -2 * side)
    text = text.replace("$", r"\$")  # a label is not a formula
    label(ax, right, side * top, text, colours.RESIDUAL, offset, bbox=box)
    hidden = fit.n - len(rows)
    note = f" ({hidden} at leverage 1)" if hidden else ""
    ax.set(title=f"Influence{note}", xlim=(0, right), ylim=(-top, top))
    ax.set(xlabel="leverage", ylabel="standardised residual")
