"""Offer TeX a second way to set a formula that is too long for one line."""

import re

from docutils import nodes

TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.S)
OPENS, CLOSES = {"{", r"\left", r"\begin"}, {"}", r"\right", r"\end"}
# Where to break, from the best place to the worst.
BREAKS = [
    {r"\qquad"},
    {r"\quad"},
    {"=", "<", ">", r"\le", r"\ge", r"\approx", r"\propto", r"\sim"},
    {"+", "-"},
]


def halves(formula: str) -> tuple[str, str]:
    """Cut a formula near its middle, outside every group."""
    depth, places = 0, []
    for token in TOKEN.finditer(formula):
        depth += (token[0] in OPENS) - (token[0] in CLOSES)
        if depth == 0 and 0.2 < token.start() / len(formula) < 0.8:
            places.append(token)
    for signs in BREAKS:
        if cuts := [token.start() for token in places if token[0] in signs]:
            cut = min(cuts, key=lambda at: abs(2 * at - len(formula)))
            return formula[:cut], re.sub(r"^\\q?quad", "", formula[cut:])
    return formula, ""


def display(node: nodes.Element) -> str:
    """Write a displayed formula. TeX measures it, and breaks it if it must."""
    whole = " ".join(node.astext().split())
    first, second = halves(whole)
    broken = rf"\hmbroken{{{first}}}{{{second}}}" if second else whole
    tag = after = ""
    if "tag" in node:
        label = f"equation:{node['docname']}:{node['label']}"
        tag = rf"\tag{{{node['tag']}}}\label{{{label}}}"
        after = r"\hmqed" * ("ends_proof" in node)
    elif "ends_proof" in node:
        tag = r"\tag*{\hmsquare}"
    return f"\\hmdisplay{{{tag}}}{{{whole}}}{{{broken}}}{after}\n"
