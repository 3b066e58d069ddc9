"""Reads the manual: its pages, their links and anchors, and the commands in their code blocks."""

import re
import shlex

from conftest import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def prose(page):
    return BLOCK.sub("", page.read_text())


def links(page):
    """The file and the anchor of each link into the project."""
    for target in re.findall(r"\]\((?!https://)([^)\s]+)\)", prose(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def commands(page):
    """The words of each line of an `sh` block, and of each that follows the prompt in a `console` block."""
    for language, text in BLOCK.findall(page.read_text()):
        lines = text.replace("\\\n", "").splitlines()
        typed = {"sh": lines, "console": [line[2:] for line in lines if line.startswith("$ ")]}.get(language, [])
        yield from filter(None, (shlex.split(line, comments=True) for line in typed))
