"""Float the site's pictures, as vector drawings."""

import hashlib
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from string import ascii_lowercase

from docutils import nodes

from pdf.cells import Frame
from pdf.tex import anchor, environment, group, put, tex

# The room on a page, in points, for a picture, and for frames beside labels.
WIDTH, HEIGHT, BESIDE = 396, 470, 310
SCALE, FRAME_SCALE = 0.8, 0.62  # the lettering is then 8.4 and 6.5 points
SIZE = re.compile(r'width="([\d.]+)pt" height="([\d.]+)pt"')


def place(page: nodes.Element, name: str, folder: Path) -> None:
    """Float each figure, and leave its number where it stood."""
    for figure in list(page.findall(nodes.figure)):
        number, [caption] = figure.get("tag", ""), figure.children
        inside = [
            group([nodes.Text(number)]),
            *(anchor(f"{name}:{id}", number) for id in figure["ids"]),
            *_pictures(figure["frames"], folder),
            tex(r"\hmcaption{", caption.children, "}"),
        ]
        pointer = _point_to(figure, name) if number else []
        put(figure, *pointer, environment("hmfigure", *inside))


def convert(folder: Path) -> None:
    """Turn each new SVG into a PDF."""

    def run(svg: Path) -> None:
        command = ["rsvg-convert", "--format=pdf", str(svg)]
        done = subprocess.run(command, check=True, stdout=subprocess.PIPE)
        svg.with_suffix(".pdf").write_bytes(done.stdout)
        svg.unlink()

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(run, folder.glob("figures/*.svg")))


def _point_to(figure: nodes.figure, name: str) -> list[nodes.Node]:
    """Name a figure in the sentence before it, or else on a line of its own."""
    label = f"{name}:{figure['ids'][-1]}"
    link = rf"\hmlink{{{label}}}{{\mbox{{Figure {figure['tag']}}}}}"
    before = figure.previous_sibling()
    while isinstance(before, nodes.paragraph | nodes.inline) and len(before):
        last = before.children[-1]
        if isinstance(last, nodes.Text) and last.endswith((".", "?", ":")):
            stop = last[-1].replace(":", ".")
            before[-1:] = [nodes.Text(last[:-1]), tex(f" ({link}){stop}")]
            return []
        before = last
    return [tex(f"\n\\hmpointer{{{link}}}\n")]


def _pictures(frames: list[Frame], folder: Path) -> list[nodes.Node]:
    """Set one picture, or some frames, each under or beside its setting."""
    width, height = map(float, SIZE.findall(frames[0][1])[0])
    files = [_store(svg, folder) for _, svg in frames]
    if len(frames) == 1:
        scale = min(SCALE, WIDTH / width, HEIGHT / height)
        return [tex(rf"\includegraphics[scale={scale:.3f}]{{{files[0]}}}")]
    command, scale = "hmabreast", 0.97 * WIDTH / width / len(frames)
    if scale < 0.9 * FRAME_SCALE:
        command, scale = "hmframe", BESIDE / width
    tallest = HEIGHT / height / (len(frames) if command == "hmframe" else 1)
    scale = min(scale, tallest, FRAME_SCALE if len(frames) > 2 else SCALE)
    return [
        tex(
            f"\n\\{command}{{{file}}}{{{scale * width:.1f}bp}}{{{letter}}}{{",
            [_setting(*pair) for pair in setting],
            "}",
        )
        for (setting, _), file, letter in zip(
            frames, files, ascii_lowercase, strict=False
        )
    ]


def _setting(name: str, value: str) -> nodes.Node:
    texts = name, re.sub("^-", "−", value)
    return tex(r"\hmsetting", [group([nodes.Text(text)]) for text in texts])


def _store(svg: str, folder: Path) -> str:
    """Name a picture by its content, so that it is converted only once."""
    name = f"figures/{hashlib.sha256(svg.encode()).hexdigest()[:16]}"
    if not (folder / f"{name}.pdf").exists():
        (folder / "figures").mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.svg").write_text(svg, "utf-8")
    return f"{name}.pdf"
