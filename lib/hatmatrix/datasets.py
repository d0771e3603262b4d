"""The book's data sets. ``data/README.md`` gives their origin and terms.

>>> hm.datasets.prostate().shape, len(hm.datasets.households(everyone=True))
((97, 10), 2469)
"""

from importlib.resources import files

import pandas as pd

# The households' other categories are in their natural order once sorted.
LEVELS: dict = {
    "income": ["Under 15K", "15-24K", "25-34K", "35-49K", "50-74K", "75-99K"]
    + ["100-124K", "125-149K", "150-174K", "175-199K", "200-249K", "250K+"],
    "household_comp": ["1 Adult No Kids", "1 Adult Kids"]
    + ["2 Adults No Kids", "2 Adults Kids"],
}


def prostate() -> pd.DataFrame:
    """Load eight clinical measures and log PSA for 97 men with prostate cancer.

    The response is ``lpsa``. ``train`` marks the usual 67 training rows.
    """
    return _read("prostate")


def diabetes() -> pd.DataFrame:
    """Load ten measures of 442 diabetic patients, and ``progression``."""
    return _read("diabetes")


def longley() -> pd.DataFrame:
    """Load six nearly collinear US series, 1947 to 1962, and ``employed``."""
    return _read("longley")


def households(everyone: bool = False) -> pd.DataFrame:
    """Load the demographics and a year's grocery spending of 801 households.

    The data are from 84.51°, and their distributor describes them as simulated
    and for education only. The response is ``spend``. With ``everyone=True``
    the households that have no demographics are included.
    """
    homes = _read("households")
    for name, column in homes.drop(columns="spend").items():
        homes[name] = pd.Categorical(column, LEVELS.get(name), ordered=True)
    return homes if everyone else homes.dropna(subset="age", ignore_index=True)


def stores() -> pd.DataFrame:
    """Load the neighbourhoods of 83 stores, and ``sales`` of one juice."""
    return _read("stores")


def gasoline() -> pd.DataFrame:
    """Load the spectra and ``octane`` of 60 gasolines, from Kalivas (1997)."""
    return _read("gasoline")


def galton() -> pd.DataFrame:
    """Load the heights of 928 adults and their parents, from Galton (1886)."""
    return _read("galton")


def training() -> pd.DataFrame:
    """Load 445 men from a job-training experiment, and 429 from a survey."""
    return _read("training")


def _read(name: str) -> pd.DataFrame:
    return pd.read_csv(str(files("hatmatrix.data") / f"{name}.csv"))
