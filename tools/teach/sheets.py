"""Write each student's marking sheet, from a right analysis of their table."""

import re
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path

from tqdm import tqdm

from teach.class_list import stem
from teach.keys import Student
from teach.pages import Folder
from teach.plan import brief, rubric
from teach.seeds import stream
from teach.templates import fill

ANALYSES = {1: "fields", 2: "deliveries", 3: "assays", 4: "repairs"}


def notes(student: Student) -> list[str]:
    """Say what a right analysis finds, for each line of the rubric."""
    name = ANALYSES[student.project]
    analyse = import_module(f"teach.analyses.{name}").analyse
    values = vars(analyse(student, stream("marking"))) | {"key": student.key}
    text = (Path(__file__).parent / f"analyses/{name}.md").read_text("utf-8")
    return [fill(part, values) for part in re.split(r"(?m)^## .*\n", text)[1:]]


def write_sheets(students: list[Student], out: Folder, within: str) -> None:
    """Write the sheets of one project's students, on every core."""
    project = students[0].project
    title, lines = brief(project)[0], rubric(project)
    with ProcessPoolExecutor() as pool:
        found = pool.map(notes, students)
        bar = tqdm(found, f"Project {project}", len(students), leave=False)
        for student, said in zip(students, bar, strict=True):
            out.write(
                f"{within}marking-{project}/{stem(student.stem)}.html",
                "sheet",
                title=title,
                student=student.name,
                lines=zip(lines, said, strict=True),
            )
