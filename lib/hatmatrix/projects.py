"""The four projects' data. This code says what can happen, a seed what does."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from hatmatrix.core.arguments import read_count

# A table, how many of its rows keep their response, and the key.
_Drawn = tuple[pd.DataFrame, int, dict[str, Any]]


def data(number: int, seed: int) -> pd.DataFrame:
    """Draw one student's table for a project of the course plan.

    The projects are 1 (fields), 2 (deliveries), 3 (assays) and 4 (repairs).
    The response is the last column, and is blank in the rows to forecast.
    ``attrs`` is the teacher's key: what the seed decided, and under
    ``"withheld"`` the blank responses in order. A CSV file leaves it out.

    The seed is any whole number from 0 up. For graded work make it large,
    random and secret, since whoever has it has the key. Another version of
    NumPy may draw other numbers from it, so keep the files and keys.

    >>> fields = hm.projects.data(1, seed=2027)
    >>> fields.shape, int(fields["crop"].isna().sum())
    ((125, 9), 5)
    """
    number = read_count(number, "number", least=1)
    if number > 4:
        raise ValueError(f"number must be 1, 2, 3 or 4, not {number}.")
    draw = (_fields, _deliveries, _assays, _repairs)[number - 1]
    rng = np.random.default_rng([number, read_count(seed, "seed")])
    table, known, key = draw(rng)
    table = table.round(2)
    withheld = table.iloc[known:, -1].tolist()
    table.iloc[known:, -1] = np.nan
    table.attrs = key | {"withheld": withheld}
    return table


def _fields(rng: Generator, n: int = 125) -> _Drawn:
    """Confound a slope, and hide an effect in two nearly equal columns."""
    soil = rng.normal(size=(n, 6))
    confounder, first, second, other = rng.permutation(6)[:4]
    soil[:, second] = soil[:, first] + 0.04 * soil[:, second]
    dose = 0.8 * soil[:, confounder] + 0.6 * rng.normal(size=n)
    lean = rng.choice([-1, 1])  # the sign of the slope on the dose alone
    slope = rng.choice([0, -lean * rng.uniform(0.4, 0.6)])
    effects = np.zeros(6)
    effects[confounder] = lean * rng.uniform(1.4, 1.8)
    effects[[first, second]] = rng.choice([-1, 1]) * rng.uniform(0.2, 0.3)
    effects[other] = rng.uniform(-0.4, 0.4)
    variety = rng.permutation(n) % 3
    crop = 12 + slope * dose + soil @ effects + rng.normal(0, 0.4, 3)[variety]

    names = [f"soil{j}" for j in range(1, 7)]
    table = pd.DataFrame(50 + 10 * soil, columns=names)
    table["variety"] = np.array(["early", "main", "late"])[variety]
    table["additive"] = 30 + 5 * dose
    table["crop"] = crop + rng.normal(0, 0.5, n)
    key = {"slope": float(slope / 5), "confounder": names[confounder]}
    return table, n - 5, key | {"twins": sorted([names[first], names[second]])}


def _deliveries(rng: Generator, depots: int = 40, each: int = 8) -> _Drawn:
    """Break two of the linear model's assumptions, out of four."""
    n, names = depots * each, ["distance", "load", "traffic"]
    depot = np.arange(depots).repeat(each)
    x, age = rng.uniform(-1, 1, (n, 3)), rng.uniform(-1, 1, depots)[depot]
    slopes, age_slope = rng.uniform(6, 12, 3), rng.uniform(0, 4)
    mean = 90 + x @ slopes + age_slope * age
    errors = rng.normal(0, 4, n)
    table = pd.DataFrame(50 + 40 * x, columns=names)

    chosen = rng.choice(["bend", "fan", "groups", "slip"], 2, replace=False)
    j, k, slipped = rng.permutation(3)
    faults: dict[str, str | int] = {}
    if "bend" in chosen:
        mean += rng.choice([-1, 1]) * rng.uniform(7, 9) * (x[:, j] ** 2 - 1 / 3)
        faults["bend"] = names[j]
    if "fan" in chosen:
        errors *= 0.8 * np.exp(rng.choice([-1, 1]) * x[:, k])
        faults["fan"] = names[k]
    if "groups" in chosen:
        errors += rng.normal(0, 3, depots)[depot]
        faults["groups"] = "depot"
    if "slip" in chosen:  # a decimal point, in a value too large to hide it
        row = int(rng.choice(np.flatnonzero(x[:, slipped] > -0.5)))
        table[names[slipped]] *= np.where(table.index == row, 10, 1)
        faults["slip"] = row

    table.insert(0, "depot", [f"D{d + 1:02}" for d in depot])
    table["van_age"] = 6 + 5 * age
    table["minutes"] = mean + errors
    true = dict(zip(names, (slopes / 40).tolist(), strict=True))
    true["van_age"] = float(age_slope / 5)
    return table, n, {"faults": faults, "slopes": true}


def _assays(rng: Generator, n: int = 620, p: int = 150) -> _Drawn:
    """Give a few columns large effects, or every column a small one."""
    X = rng.normal(size=(n, p))
    count = rng.choice([int(rng.integers(4, 9)), p])
    beta = np.zeros(p)
    sizes = rng.choice([-1, 1], count) * rng.uniform(0.7, 1.3, count)
    beta[rng.permutation(p)[:count]] = sizes
    # Many small effects are harder to learn, so they get less noise.
    signal = 0.9 if count == p else 0.7
    beta *= np.sqrt(signal) / np.linalg.norm(beta)
    potency = X @ beta + rng.normal(0, np.sqrt(1 - signal), n)

    names = np.array([f"assay{j:03}" for j in range(1, p + 1)])
    table = pd.DataFrame(X * rng.uniform(1, 10, p) + 50, columns=names)
    table["potency"] = 100 + 10 * potency
    return table, n - 500, {"active": names[beta != 0].tolist()}


def _repairs(rng: Generator, n: int = 1600, known: int = 600) -> _Drawn:
    """Multiply the errors, unequally, and add a column from the future."""
    kinds = np.array(["boiler", "drain", "roof", "wiring"])
    kind, noisy = rng.integers(4, size=n), rng.integers(4)
    age, area = rng.uniform(0, 100, n), rng.lognormal(4.5, 0.4, n)
    survey = rng.integers(3, size=n)  # 2 means that there was none
    peak, gap = rng.uniform(35, 65), rng.choice([-1, 1]) * rng.uniform(0.3, 0.5)
    log_cost = (
        6.5
        + rng.permutation([-0.3, -0.1, 0.1, 0.3])[kind]
        + rng.uniform(0.6, 0.9) * (np.log(area) - 4.5)
        - ((age - peak) / 55) ** 2
        + np.array([-0.1, 0.1, gap])[survey]
        + np.where(kind == noisy, 0.8, 0.4) * rng.normal(size=n)
    )
    hours = np.exp(log_cost - 4.5 + rng.normal(0, 0.2, n))
    table = pd.DataFrame({"kind": kinds[kind]})
    table["age"], table["area"] = age.round(), area.round()
    table["distance"] = rng.exponential(12, n)
    table["survey"] = pd.Series(survey).map({0: "good", 1: "poor"})
    table["hours"] = np.where(np.arange(n) < known, hours, 0)
    table["cost"] = np.exp(log_cost)
    return table, known, {"noisy": str(kinds[noisy]), "peak": float(peak)}
