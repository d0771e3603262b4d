"""Write the questions that the class votes on."""

from string import ascii_uppercase

from bs4 import Tag

from hatmatrix.show.figure import caption_html


def option(words: str, feedback: str = "") -> str:
    """Give a row of the ballot. All the feedback comes with one click."""
    return f"<li><div>{words}</div>{feedback}</li>"


def ballot(question: str, options: list[str]) -> list[str]:
    """Give a question and its options, as one step."""
    rows = f'<ol class="hm-ballot">{"".join(options)}</ol>' if options else ""
    return [f'<div class="hm-ask">{question}</div>{rows}']


def quick_question(box: Tag, answer: bool = True) -> list[str]:
    """Make a vote of a quick question."""
    _, *blocks = box.find_all(recursive=False)
    question = "".join(str(b) for b in blocks if b.name != "details")
    options = []
    for fold in box.select(".hm-option"):
        verdict = "hm-right" if fold.select(".hm-right") else "hm-wrong"
        feedback = (
            f'<div class="fragment {verdict}" data-fragment-index="0">'
            f"{fold.select('.hm-spoiler')[0].decode_contents()}</div>"
        )
        words = fold.select("summary")[0].decode_contents()
        options.append(option(words, feedback if answer else ""))
    return ballot(question, options)


def written(question: str, *options: str) -> list[str]:
    """Make a vote of plain words, which may hold $maths$ and `code`."""
    rows = [
        option(f"<b>{letter}</b> <span>{caption_html(words)}</span>")
        for letter, words in zip(ascii_uppercase, options, strict=False)
    ]
    return ballot(f"<p>{caption_html(question)}</p>", rows)


def prediction(explorer: Tag) -> list[str]:
    """Ask what an explorer's first control will do, for want of a question."""
    control = explorer.select(".hm-slider span", limit=1)[0].decode_contents()
    caption = explorer.select("figcaption", limit=1)[0].decode_contents()
    ask = f"<p>What will happen as we change <em>{control}</em>?</p>"
    return [f'<p class="hm-aside">{caption}</p>{ballot(ask, [])[0]}']
