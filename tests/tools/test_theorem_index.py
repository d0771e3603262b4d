import re

from shared.sources import chapters
from website.theorem_index import entries


def test_every_result_is_listed_by_name():
    for chapter in chapters():
        kinds = r"\{prf:(?:theorem|lemma|proposition|corollary)\}"
        stated = re.findall(kinds, chapter.read_text("utf-8"))
        named = re.findall(r"^- .*`\. \S", entries(chapter), re.M)
        assert len(named) == len(stated), chapter.name
