"""Project 2: audit a regression."""

from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.random import Generator

import hatmatrix as hm
from teach.keys import Student

COLUMNS = ["distance", "load", "traffic", "van_age"]
NULL_DRAWS, DATA_SETS = 200, 400


def analyse(student: Student, rng: Generator) -> Numbers:
    """Test each suspect, and repair the two faults that the key names."""
    rows, faults = student.known, student.key["faults"]
    X, y, depot = rows[COLUMNS], rows["minutes"], rows["depot"].to_numpy()
    analyst = hm.ols(X, y)

    mended = X.copy()
    if "slip" in faults:
        slipped = X.loc[faults["slip"]].idxmax()
        mended.loc[faults["slip"], slipped] /= 10
    seen = _evidence(X, mended, y.to_numpy(), depot)
    noise = rng.normal(size=(NULL_DRAWS, len(y)))
    null = pd.DataFrame([_evidence(X, mended, e, depot) for e in noise])
    evidence = pd.DataFrame(
        {"found": seen, "95% if absent": null.quantile(0.95)}
    )

    # A centred square leaves the slope meaning the slope at the middle, 50.
    if "bend" in faults:
        mended["square"] = (mended[faults["bend"]] - 50) ** 2
    clusters = depot if "groups" in faults else None

    def repaired(response: pd.Series | np.ndarray) -> pd.DataFrame:
        fit = hm.ols(mended, response)
        is_robust = "fan" in faults or "groups" in faults
        return (
            hm.robust_table(fit, clusters=clusters)
            if is_robust
            else fit.table()
        )

    fit = hm.ols(mended, y)
    truth = fit.table()["coef"][COLUMNS]
    worlds = fit.fitted + _errors(fit.residuals, rows, faults, rng)
    trials = {
        "analyst": _judge(
            [hm.ols(X, world).table() for world in worlds], truth
        ),
        "repaired": _judge([repaired(world) for world in worlds], truth),
    }
    tables = {"analyst": analyst.table(), "repaired": repaired(y)}
    both = {name: table[["coef", "se"]] for name, table in tables.items()}
    return Numbers(
        analyst=analyst.table(), sigma=analyst.sigma, r2=analyst.r2,
        evidence=evidence, row=X.loc[faults.get("slip", 0)],
        both=pd.concat(both, axis=1),
        trials=pd.concat(trials, axis=1), age=tables["repaired"].loc["van_age"],
        by_depot=hm.cross_validate(hm.ols, mended, y, folds=depot).mean[0],
        by_row=hm.cross_validate(hm.ols, mended, y, folds=len(y)).mean[0],
    )  # fmt: skip


def _evidence(
    typed: pd.DataFrame, X: pd.DataFrame, y: np.ndarray, depot: np.ndarray
) -> pd.Series:
    """Measure each suspect, once those before it have been allowed for."""
    measured = X.to_numpy()[:, :3]
    curved = hm.ols(np.column_stack([X, measured**2]), y)
    bends = abs(curved.table()["t"].to_numpy()[-3:])
    fans = abs(np.corrcoef(abs(curved.residuals), measured.T)[0, 1:])
    e = pd.Series(curved.residuals).groupby(depot)
    found = {
        "slip: largest Cook's distance": hm.cooks_distance(
            hm.ols(typed, y)
        ).max()
    }
    for name, bend in zip(COLUMNS, bends, strict=False):
        found[f"bend: |t| of {name}²"] = bend
    for name, fan in zip(COLUMNS, fans, strict=False):
        found[f"fan: |correlation| of |e| and {name}"] = fan
    found["groups: F of e by depot"] = (
        e.size().mean() * e.mean().var() / e.var().mean()
    )
    return pd.Series(found)


def _errors(
    e: np.ndarray, rows: pd.DataFrame, faults: dict, rng: Generator
) -> np.ndarray:
    """Simulate errors with these faults, at the sizes that e shows."""
    codes, depots = pd.factorize(rows["depot"])
    own, shared = e, 0.0
    if "groups" in faults:
        means, size = pd.Series(e).groupby(codes).mean(), len(e) / len(depots)
        own = (e - means.to_numpy()[codes]) * np.sqrt(size / (size - 1))
        shared = np.sqrt(max(means.var() - own.var() / size, 0))
    spread = np.ones(len(e))
    if "fan" in faults:
        x = rows[faults["fan"]].clip(upper=90)  # a slip would stretch the fan
        spread = np.exp(hm.ols(x, np.log(abs(own))).fitted)
    spread = spread * np.std(own / spread)
    by_depot = rng.normal(0, shared, (DATA_SETS, len(depots)))[:, codes]
    return by_depot + spread * rng.normal(size=(DATA_SETS, len(e)))


def _judge(tables: list[pd.DataFrame], truth: pd.Series) -> pd.DataFrame:
    """Give each coefficient's bias, and how often its interval covers."""
    coef, lower, upper = (
        pd.DataFrame({i: t[name] for i, t in enumerate(tables)}).T[COLUMNS]
        for name in ("coef", "lower", "upper")
    )
    covers = (lower <= truth) & (truth <= upper)
    return pd.DataFrame(
        {"bias": coef.mean() - truth, "coverage": covers.mean()}
    )
