"""Word the README's claims about speed, from the stored table."""

import re
from textwrap import fill

import pandas as pd

GOAL, SMALL = 2, 5  # a ratio, and the milliseconds below which it is waived
# The appendix includes what lies between these marks.
CLAIMS = re.compile(r"(?<=<!-- speed -->\n).*?(?=<!-- end of speed -->)", re.S)


def claims(table: pd.DataFrame) -> str:
    """Count the rows that meet the goal, and name the worst."""
    time, ratio, python = (
        pd.to_numeric(table[column].str.rstrip("+"))
        for column in ("Its ms", "Ratio", "Python ratio")
    )
    large, bounded = time > SMALL, table["Ratio"].str.endswith("+")
    small, lost = python[~large].dropna(), (ratio < 1) & ~bounded
    worst = table.iloc[int(ratio.mask(bounded).argmin())]
    text = (
        f"The benchmark has {len(table)} rows of real and imitated data. In "
        f"{large.sum()} the fastest rival in Python or R takes over {SMALL} ms "
        f"at equal accuracy, and `hatmatrix` is at least {GOAL} times as fast "
        f"in {(ratio[large] >= GOAL).sum()} of them. Of the smaller rows, "
        f"{len(small)} have a rival in Python, and it is no slower than the "
        f"fastest of those in {(small >= 1).sum()}. Over all the rows, the "
        f"median ratio of the rival's time to ours is {ratio.median():.1f}, "
        f"and some rival is faster in {lost.sum()}. The lowest ratio is "
        f"{worst['Ratio']}, against `{worst['Fastest rival'].split(',')[0]}` "
        f"({worst['Row']}). That leaves aside {bounded.sum()} in which the "
        "rivals ran out of time, so that the ratio is only a lower bound."
    )
    return fill(text, 110) + "\n"
