"""Read the numbers and pages of a built site, and of its PDF."""

import re

from pypdf import PdfReader

from shared.markup import parse

NAME = "hatmatrix-book.pdf"
NUMBERED = {
    "div.proof[id]": ".caption-number",
    "div.exercise[id]": ".caption-number",
    "div.math[id]": ".eqno",
    "figure[id]": ".hm-number",
    "table[id]": ".hm-number",
}


def on_site(root):
    """Map each numbered thing's label to its name, such as "Lemma 2.1"."""
    site, found = root / "_build/html", {}
    for file in site.glob("chapters/**/*.html"):
        name = file.relative_to(site).with_suffix("").as_posix()
        page = parse(file.read_text("utf-8"))
        for box, number in NUMBERED.items():
            for element in page.select(f"{box}:has({number})"):
                label = f"{name}:{element['id']}"
                if element["id"].startswith("equation-"):
                    label = f"equation:{label.replace(':equation-', ':')}"
                words = element.select_one(number).get_text()
                found[label] = words.strip("#. ")
    return found


def labels(root):
    """Map each label to the number and the page that TeX gave it."""
    record = (root / "_build/latex/book.aux").read_text("utf-8")
    found = re.findall(r"\\newlabel\{(.+?)\}\{\{+(.*?)\}+\{(\w+)\}", record)
    return {label: (number, page) for label, number, page in found}


def pages(root):
    """Map each page's printed number to its text, with no spaces."""
    book = PdfReader(root / "_build/html" / NAME)
    texts = (squeeze(page.extract_text()) for page in book.pages)
    return dict(zip(book.page_labels, texts, strict=True))


def squeeze(text):
    return "".join(text.replace("ﬁ", "fi").replace("ﬂ", "fl").split())


def disagreements(site, recorded, texts):
    """List what the PDF numbers otherwise, or does not print on its page."""
    wrong = []
    for label, name in site.items():
        number, page = recorded.get(label, ("", ""))
        same = number == name.split()[-1].strip("()")
        if not same or squeeze(name) not in texts[page]:
            wrong.append(label)
    return wrong
