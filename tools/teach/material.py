"""Write a whole set of material for one class."""

from pathlib import Path

from teach import quick
from teach.keys import PROJECTS, hand_out, read_keys
from teach.pages import Folder
from teach.papers import OPEN, Paper, course_papers
from teach.plan import COURSES, brief
from teach.problems import KINDS, chapters, problems, sections
from teach.seeds import SPECIMEN, seed_for, stream
from teach.sheets import write_sheets


def write_material(root: Path, secret: str, students: dict[str, str]) -> None:
    """Write the papers, the bank, the projects, and a page that lists them."""
    out = Folder(root)
    _claim(out.place("teacher/fingerprint.txt"), secret)
    courses = {course: course_papers(course, secret) for course in COURSES}
    for course, papers in courses.items():
        for paper in papers:
            _write_paper(out, paper, f"students/{course}", f"teacher/{course}")
    bank = [_whole_chapter(chapter, secret) for chapter in chapters()]
    for paper in bank:
        _write_paper(out, paper, "teacher/bank", "teacher/bank")

    projects = [*PROJECTS.values()] if students else []
    for number in projects:
        title, text = brief(number)
        tables, keys = (
            f"students/project-{number}",
            f"teacher/keys-{number}.json",
        )
        out.write(f"{tables}/brief.html", "page", title=title, text=text)
        hand_out(number, students, secret, root / tables, out.place(keys))
        write_sheets(read_keys(root / keys), out, "teacher/")
    out.write(
        "index.html",
        "contents",
        title="Linear Regression: material for a teacher",
        is_specimen=secret == SPECIMEN,
        courses=courses,
        bank=bank,
        projects=projects,
        students=students,
    )


def _claim(file: Path, secret: str) -> None:
    """Refuse to write over the papers and keys that another seed made."""
    fingerprint = f"{seed_for(secret, 'fingerprint'):x}"
    if file.exists() and file.read_text() != fingerprint:
        raise ValueError(
            f"{file.parents[1]} was made with another SEED. Give that seed, or "
            "move the folder away to start a new class."
        )
    file.write_text(fingerprint)


def _whole_chapter(chapter: int, secret: str) -> Paper:
    subject = sections(chapter)[0].splitlines()[0].removeprefix("# ")
    rng, title = (
        stream(secret, "bank", chapter),
        f"Chapter {chapter}: {subject}",
    )
    drawn = [problem.draw(rng) for problem in problems(chapter)]
    return Paper(f"chapter-{chapter:02}", title, OPEN, [], drawn)


def _write_paper(out: Folder, paper: Paper, papers: str, keys: str) -> None:
    folder = f"{papers}/{paper.name}"
    values = {"paper": paper, "kinds": KINDS, "quick_marks": quick.MARKS}
    for file, title, is_key in [
        (f"{folder}/paper.html", paper.title, False),
        (f"{keys}/{paper.name}.html", f"Key · {paper.title}", True),
    ]:
        out.write(file, "paper", title=title, is_key=is_key, **values)
    for problem in paper.problems:
        if problem.table is not None:
            table = out.place(f"{folder}/{problem.file}")
            problem.table.to_csv(table, index=False)
