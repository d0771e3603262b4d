"""Cut a chapter's page into the pieces that a slide can show."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape
from itertools import accumulate, chain, groupby

from bs4 import Tag

from slides import exhibits, votes
from slides.sentences import is_formula, paragraphs

NOT_LECTURED = {"exercises", "notes-and-sources"}
NOT_SHOWN = ".hm-how"  # the line on how to run the page
LONG_ASIDE = 150  # words, after which only its first two paragraphs are boxed
AS_TYPED = str.maketrans("‘’“”\xa0", "''\"\" ")
CELL_PARTS = """.cell_input, figure, table, .hm-report p,
    .cell_output .highlight"""


@dataclass(eq=False)
class Piece:
    """A heading, a sentence, a box, a proof, a question or an exhibit."""

    kind: str
    steps: list[str]  # HTML, in parts that may go on different slides
    label: str = ""  # the page's anchor
    title: str = ""  # HTML, of a box or of what a proof proves
    paragraph: list["Piece"] = field(default_factory=list, repr=False)
    sections: tuple[str, ...] = ()  # the anchors of those that it lies in
    vote: list[str] = field(default_factory=list)  # to go before an explorer
    starts: set[int] = field(default_factory=set)  # steps that open a paragraph
    shown: bool = False

    def __post_init__(self) -> None:
        self.html = "".join(self.steps)
        self.text = plain(f"{self.title} {self.html}")


def plain(html: str) -> str:
    """Give the words of some HTML as a chapter types them, without markup."""
    html = re.sub(r"<(script|style|form)\b.*?</\1>", "", html, flags=re.S)
    text = unescape(re.sub(r"<[^>]*>", "", re.sub("</p>", " ", html)))
    text = re.sub(r"\\[][()]", "$", text)
    return " ".join(text.translate(AS_TYPED).split())


def children(element: Tag) -> list[Tag]:
    """List the elements directly within one."""
    return list(element.find_all(recursive=False))


def read_prose(blocks: list[Tag]) -> Iterator[Piece]:
    """Make a piece of each sentence, which knows its paragraph."""
    for sentences in paragraphs(blocks):
        paragraph: list[Piece] = []
        for html in sentences:
            label = "".join(re.findall(r'id="equation-([^"]+)"', html)[:1])
            paragraph.append(Piece("sentence", [html], label, "", paragraph))
        yield from paragraph


def read_cell(cell: Tag) -> Iterator[Piece]:
    """Make a piece of a cell's code, unless it is folded, and its outputs."""
    for part in cell.select(CELL_PARTS):
        classes = part.get_attribute_list("class")
        if "hm-explorer" in classes:
            vote = votes.prediction(part)
            yield Piece("explorer", exhibits.figure(part), vote=vote)
        elif part.name == "figure":
            yield Piece("figure", exhibits.figure(part))
        elif part.name == "table":
            yield Piece("table", exhibits.table(part))
        elif part.name == "p":
            yield Piece("output", [str(part)])
        elif part.find_parent(class_="highlight-python"):
            yield Piece("listing", exhibits.code(part, "listing"))
        elif "highlight" in classes:
            yield Piece("output", exhibits.code(part, "output"))
        elif not part.find_parent("details"):
            yield Piece("code", exhibits.code(part, "code"))


def boxed(kind: str, blocks: list[Tag], label: str, title: str) -> Piece:
    """Make one piece of some paragraphs, with a step for each sentence."""
    found = paragraphs(blocks)
    piece = Piece(kind, list(chain(*found)), label, title)
    piece.starts = set(accumulate(map(len, found), initial=0))
    return piece


def read_box(box: Tag) -> list[Piece]:
    """Make a piece of a theorem, a definition or the opening of an aside."""
    heading, *blocks = children(box)
    classes = box.get_attribute_list("class")
    label, title = str(box.get("id", "")), heading.decode_contents()
    if "proof" in classes:
        defines = {"definition", "algorithm"}.intersection(classes)
        kind = "definition" if defines else "theorem"
        return [boxed(kind, children(blocks[0]), label, title)]
    cut = len(blocks) if len(box.get_text().split()) <= LONG_ASIDE else 2
    return [
        boxed("aside", blocks[:cut], label, title),
        *read_prose(blocks[cut:]),
    ]


def read_proof(proof: Tag) -> Piece:
    """Make a piece of a proof, which is named after what it proves."""
    claim = proof.find_all_previous("div", class_="proof", limit=1)[0]
    name = claim.select(".caption-number")[0].get_text().strip()
    label, title = f"proof-{claim['id']}", f"Proof of {name}"
    return boxed("proof", children(proof)[1:], label, title)


def read_block(block: Tag) -> Iterator[Piece]:
    """Make pieces of whatever is not prose."""
    classes = block.get_attribute_list("class")
    if block.name == "section":
        yield from read_section(block)
    elif "cell" in classes:
        yield from read_cell(block)
    elif "hm-proof" in classes:
        yield read_proof(block)
    elif "quick-question" in classes:
        unanswered = votes.quick_question(block, answer=False)
        yield Piece("question", votes.quick_question(block), vote=unanswered)
    elif {"exercise", "hm-spoiler", "hm-answer"}.intersection(classes):
        return
    elif "admonition" in classes:
        yield from read_box(block)
    elif table := block if block.name == "table" else block.table:
        yield Piece("table", exhibits.table(table))
    elif block.pre:
        yield Piece("listing", exhibits.code(block, "listing"))
    elif block.get_text().strip():
        yield from read_prose([block])


def is_prose(block: Tag) -> bool:
    """Say whether a block is a part of the running text."""
    return block.name in ("p", "ol", "ul") or is_formula(block)


def read_section(section: Tag) -> list[Piece]:
    """List the pieces of a section, or of a whole page, in order."""
    anchor = str(section["id"])
    if anchor in NOT_LECTURED:
        return []
    heading = section.select("h1, h2, h3, h4", limit=1)[0]
    pieces = [Piece("heading", [heading.decode_contents()], anchor)]
    blocks = heading.find_next_siblings(lambda b: not b.css.match(NOT_SHOWN))
    for prose, run in groupby(blocks, is_prose):
        if prose:
            pieces += read_prose(list(run))
        else:
            pieces += [piece for block in run for piece in read_block(block)]
    for piece in pieces:
        piece.sections = (anchor, *piece.sections)
    return pieces
