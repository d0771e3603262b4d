"""The numbers of the problems on causes."""

from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.random import Generator

import hatmatrix as hm


def fertiliser_trial(rng: Generator) -> Numbers:
    """Treat a quarter of the plots, with a whole standard error and centre."""
    n1 = rng.choice([30, 40, 50])
    n0, (se1, se0) = 3 * n1, rng.permutation([3, 4])
    y0, effect = rng.integers(200, 260), rng.choice([5, 6, 7, 8, 13, 15, 18])
    centre, step = rng.integers(25, 40), rng.choice([-1, 1])
    x1, x0 = centre + 3 * step, centre - step
    slope1, slope0 = rng.choice([0.5, 1, 1.5], 2, replace=False)
    return Numbers(
        n1=n1, n0=n0, y1=y0 + effect, y0=y0, effect=effect,
        var1=n1 * se1**2, var0=n0 * se0**2, se=np.hypot(se1, se0),
        x1=x1, x0=x0, centre=centre, slope1=slope1, slope0=slope0,
        height1=y0 + effect + slope1 * (centre - x1),
        height0=y0 + slope0 * (centre - x0),
    )  # fmt: skip


def tutoring_vouchers(rng: Generator) -> Numbers:
    """Draw a plainly strong or plainly weak instrument, with a clear test."""
    voucher, leak = np.repeat([0, 1], 200), rng.choice([0.5, 1.5])
    nudge, tau = rng.choice([0.8, 4]), rng.uniform(0, 0.8)
    while True:
        need, taste, luck = rng.normal(size=(3, 400))
        hours = np.maximum(10 + nudge * voucher + 3 * need + 2 * taste, 0)
        score = 55 + tau * hours + leak * voucher - 7 * need + 6 * luck
        fits = {
            "score ~ hours": hm.ols(hours, score),
            "hours ~ voucher": hm.ols(voucher, hours),
            "score ~ voucher": hm.ols(voucher, score),
        }
        printed = [hm.robust_table(fit).iloc[1, :2] for fit in fits.values()]
        shown = pd.DataFrame(printed, list(fits)).round(2)
        _, t_push, t_gain = shown["coef"] / shown["se"]
        if (1 < t_push < 2.5 or t_push > 8) and abs(abs(t_gain) - 1.96) > 0.2:
            break
    _, push, gain = shown["coef"]
    return Numbers(
        voucher=voucher, hours=hours, score=score, shown=shown, leak=leak,
        push=push, gain=gain, t_push=t_push, t_gain=t_gain,
        estimate=gain / push, corrected=(gain - leak) / push,
    )  # fmt: skip


def misplaced_instrument(rng: Generator) -> Numbers:
    """Choose an effect and a correlation that make both biases whole."""
    tau, k, step = (
        rng.integers(1, 8),
        rng.integers(2, 6),
        rng.choice([-2, 1, 2]),
    )
    return Numbers(
        tau=tau, rho2=1 / k, a=tau + (k - 1) * step, b=tau + k * step
    )


def thermostats(rng: Generator) -> Numbers:
    """Run three lotteries, of which the even one has an unusual effect."""
    names = np.array(["A", "B", "C"])
    role = rng.permutation(3)  # 0 has few thermostats, 1 has half, 2 has many
    sizes, stock = np.array([[200, 160, 240], [20, 80, 204]])[:, role]
    usual, unusual = rng.permutation([-40, -200])
    estate, shares = np.repeat(np.arange(3), sizes), stock / sizes
    tickets = np.concatenate([rng.permutation(size) for size in sizes])
    smart = (tickets < stock[estate]).astype(int)
    gas = (900 + 300 * role)[estate] + rng.normal(0, 80, 600)
    gas += smart * np.where(role == 1, unusual, usual)[estate]
    table = pd.DataFrame({"estate": names[estate], "smart": smart})
    table["gas"] = gas.round().astype(int)
    cells = table.groupby(["estate", "smart"])["gas"]
    bases, treated = cells.mean().to_numpy().reshape(3, 2).T
    errors = np.hypot(*cells.sem().to_numpy().reshape(3, 2).T)
    effects, weights = treated - bases, sizes * shares * (1 - shares)
    even, parts = weights.argmax(), sizes / 600
    return Numbers(
        table=table, sizes=sizes, shares=shares, bases=bases, effects=effects,
        errors=errors, weights=weights, even=names[even], part=parts[even],
        raw=hm.ols("gas ~ smart", table).coef[0], average=parts @ effects,
        se=np.linalg.norm(parts * errors), pull=weights[even] / weights.sum(),
        coef=np.average(effects, weights=weights),
    )  # fmt: skip


def missing_column(rng: Generator) -> Numbers:
    """Choose two partial R² values whose square roots come out simply."""
    rss_d, ratio = 100, rng.choice([20, 40, 60])
    while True:
        f, ry = rng.choice([0.1, 0.2, 0.25]), rng.choice([0.2, 0.4, 0.5, 0.6])
        rd2 = rng.choice([0.1, 0.2, 0.36, 0.5])
        reach = np.sqrt(rd2 / (1 - rd2))
        if abs(ry * reach - f) > 0.02:
            break
    rss_y = rss_d * ratio**2
    return Numbers(
        coef=f * ratio, rss_y=rss_y, rss_d=rss_d, ry2=ry**2, rd2=rd2,
        left_y=rss_y * (1 - ry**2), left_d=rss_d * (1 - rd2),
        move=ry * reach * ratio, needed=(f / reach) ** 2,
        f2=f**2, floor=f**2 / (1 + f**2),
    )  # fmt: skip
