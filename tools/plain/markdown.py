"""Turn a chapter's MyST into the Markdown that every notebook program reads."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from string import ascii_uppercase
from typing import NamedTuple

from plain.numbers import Target, section_key

SITE = "../"  # from the notebooks' folder. The download button makes it whole.
DIRECTIVE = re.compile(
    r"^(?P<fence>:{3,})\{(?P<kind>[\w:]+)\} *(?P<title>[^\n]*)\n"
    r"(?P<options>(?::\w+: [^\n]*\n)*)(?P<body>.*?)^(?P=fence)$",
    re.M | re.S,
)
CODE = r"(?ms)(^```.*?^```$)"
ROLE = re.compile(r"\{(?:prf:ref|eq)\}`([\w-]+)`")
LINK = re.compile(r"\]\(([\w./-]+\.(?:ipynb|md)|(?=#))(#[\w-]+)?\)")
NUMBERED = re.compile(r"\s*\$\$ \(([\w-]+)\)$", re.M)
FOR_PRINT = re.compile(r"<span data-print=\"[^\"]*\">(.*?)</span>", re.S)
LEFT_OVER = re.compile(r"^:::.*|\{[\w:]+\}`", re.M)


class Block(NamedTuple):
    """A directive, or the prose between two, whose kind is empty."""

    kind: str
    title: str
    options: dict[str, str]
    body: str


def blocks(source: str) -> Iterator[Block]:
    """Split a cell into its outermost directives, and the prose around them."""
    start = 0
    for found in [*DIRECTIVE.finditer(source), None]:
        if prose := source[start : found and found.start()].strip():
            yield Block("", "", {}, prose)
        if found:
            options = dict(re.findall(r":(\w+): (.*)", found["options"]))
            body, start = found["body"].strip(), found.end()
            yield Block(found["kind"], found["title"], options, body)


def fold(summary: str, body: str) -> str:
    """Hide some Markdown until it is asked for."""
    return f"<details>\n<summary>{summary}</summary>\n\n{body}\n\n</details>"


@dataclass
class Writer:
    """Writes the blocks of one page."""

    page: str
    targets: dict[str, Target]
    is_whole: bool  # if not, the page's own theorems are elsewhere too

    def write(self, block: Block) -> str:
        """Give one cell's text. Markup that is not known is an error."""
        text = _outside_code(self._prose, self._unboxed(block)).strip()
        if unknown := LEFT_OVER.search(text):
            raise ValueError(f"{self.page} has no plain form for {unknown[0]}")
        return text

    def _unboxed(self, block: Block) -> str:
        kind, title, options, body = block
        if kind == "":
            return body
        if kind == "prf:proof":
            return _run_in("*Proof.*", body) + (
                "\n\n∎" if body[-2:] == "$$" else " ∎"
            )
        if kind == "exercise":
            return (
                f"### {self.targets[options['label']].name}: {title}\n\n{body}"
            )
        if kind.startswith("prf:"):
            name = self.targets[options["label"]].name
            head = f"**{name} ({title}).**" if title else f"**{name}.**"
            return f"---\n\n{_run_in(head, body)}\n\n---"
        if kind == "hint":
            return fold("Hint", body)
        if kind == "solution":
            return f"The solution is [on the website]({self._address(title)})."
        if options.get("class") == "quick-question":
            return _question(body)
        if kind == "admonition":
            return f"---\n\n**{title}**\n\n{body}\n\n---"
        raise ValueError(f"{self.page} has no plain form for {{{kind}}}")

    def _prose(self, text: str) -> str:
        text = FOR_PRINT.sub(r"\1", re.sub(r"(?m)^% .*\n?", "", text))
        text = NUMBERED.sub(self._tagged, LINK.sub(self._link, text))
        # Jupyter pairs dollars before it reads escapes, but never across tags.
        return ROLE.sub(self._reference, text).replace(
            r"\$", "<span>&#36;</span>"
        )

    def _tagged(self, equation: re.Match[str]) -> str:
        return f" \\tag{{{self.targets[equation[1]].name.strip('()')}}}\n$$"

    def _reference(self, role: re.Match[str]) -> str:
        page, _, name = self.targets[role[1]]
        is_here = self.is_whole and page == self.page
        return name if is_here else f"[{name}]({self._address(role[1])})"

    def _address(self, label: str) -> str:
        page, anchor, _ = self.targets[label]
        return f"{SITE}{page}.html#{anchor}"

    def _link(self, link: re.Match[str]) -> str:
        file = posixpath.join(posixpath.dirname(self.page), link[1])
        page = posixpath.splitext(posixpath.normpath(file))[0]
        page, anchor = page if link[1] else self.page, link[2] or ""
        if (section := section_key(page, anchor[1:])) in self.targets:
            return f"]({self._address(section)})"
        return f"]({SITE}{page}.html{anchor})"


def _run_in(head: str, body: str) -> str:
    """Begin a paragraph with a head, unless the body begins with a display."""
    is_apart = re.match(r"\$\$|\d\. |[-*] ", body)
    return f"{head}\n\n{body}" if is_apart else f"{head} {body}"


def _question(body: str) -> str:
    asked = [block.body for block in blocks(body) if not block.kind]
    offered = (block for block in blocks(body) if block.kind)
    options = [*zip(ascii_uppercase, offered, strict=False)]
    asked += [f"**{letter}.** {option.title}" for letter, option in options]
    answers = [f"{letter}: {option.body}" for letter, option in options]
    answer = fold("Choose, and then open this", "\n\n".join(answers))
    return "\n\n".join(["**Quick question**", *asked, answer])


def _outside_code(change: Callable[[str], str], text: str) -> str:
    parts = re.split(CODE, text)
    parts[::2] = map(change, parts[::2])
    return "".join(parts)
