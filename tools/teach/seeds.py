"""Turn one secret into a separate stream of numbers for everything drawn."""

import json
import secrets
from hashlib import sha256

import numpy as np
from numpy.random import Generator

SPECIMEN = "specimen"  # the public seed
SHORTEST = 16


def read_secret(text: str) -> str:
    """Refuse a seed so short that a student could find it by trying them."""
    if len(secret := text.strip()) < SHORTEST:
        raise ValueError(
            f"SEED needs at least {SHORTEST} characters, or a student could "
            f"guess it and make your examination. Here is a random one, to "
            f"use and to keep: SEED={secrets.token_hex(12)}"
        )
    return secret


def seed_for(secret: str, *labels: str | int) -> int:
    """Give 128 bits that tell nothing of the secret, or of other labels'."""
    digest = sha256(json.dumps([secret, *labels]).encode()).digest()
    return int.from_bytes(digest[:16])


def stream(secret: str, *labels: str | int) -> Generator:
    """Give the random numbers of whatever these labels name."""
    return np.random.default_rng(seed_for(secret, *labels))
