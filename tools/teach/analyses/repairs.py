"""Project 4: quote for a repair."""

from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.random import Generator

import hatmatrix as hm
from teach.keys import Student
from teach.scores import score

ASIDE, LEVEL = 200, 0.9
STRAIGHT = "np.log(cost) ~ kind + survey + np.log(area) + age"
CURVED = f"{STRAIGHT} + I(age**2)"
RECIPES = {
    "straight in age": STRAIGHT,
    "curved in age": CURVED,
    "and distance": f"{CURVED} + distance",
    "and hours (a leak)": f"{CURVED} + np.log(hours)",
}


def analyse(student: Student, rng: Generator) -> Numbers:
    """Take the brief's steps in order, on one random split."""
    jobs, booked = (
        rows.fillna({"survey": "none"})
        for rows in (student.known, student.blank)
    )
    order = rng.permutation(len(jobs))
    aside, train = jobs.iloc[order[:ASIDE]], jobs.iloc[order[ASIDE:]]

    errors = []
    for out in hm.fold_labels(len(train), 10) == np.arange(10)[:, None]:
        old, new = train[~out], train[out]
        guesses = {"the median": old["cost"].median()} | {
            name: np.exp(hm.ols(formula, old).predict(new))
            for name, formula in RECIPES.items()
        }
        errors.append({k: hm.wmape(new["cost"], v) for k, v in guesses.items()})

    fit = hm.ols(CURVED, train)
    misses = abs(np.log(aside["cost"]) - fit.predict(aside))
    width = np.sort(misses)[int(np.ceil(LEVEL * (ASIDE + 1))) - 1]
    typical = np.exp(fit.predict(booked))
    ends = {"lower": typical / np.exp(width), "upper": typical * np.exp(width)}
    inside = booked["cost"].between(ends["lower"], ends["upper"])
    by_kind = {
        "sd of residuals": pd.Series(fit.residuals, train.index)
        .groupby(train["kind"])
        .std(),
        "covers, set aside": (misses <= width).groupby(aside["kind"]).mean(),
        "covers, booked": inside.groupby(booked["kind"]).mean(),
    }
    whole, smear = hm.ols(CURVED, jobs).table(), np.exp(fit.residuals).mean()
    (linear, square), folds = whole["coef"].iloc[-2:], pd.DataFrame(errors)
    return Numbers(
        table=whole, peak=-linear / (2 * square),
        blanks=(jobs["survey"] == "none").sum(), costs=jobs["cost"],
        contest=pd.DataFrame({"WMAPE": folds.mean(), "se": folds.sem()}),
        once=hm.wmape(aside["cost"], np.exp(fit.predict(aside))),
        factor=np.exp(width), by_kind=pd.DataFrame(by_kind), smear=smear,
        plain=typical.sum(), total=booked["cost"].sum(),
        scored=score(student, pd.DataFrame({"typical": typical} | ends)),
    )  # fmt: skip
