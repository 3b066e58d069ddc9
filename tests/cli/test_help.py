"""`--help` and the shells' completions."""

import re
import shlex
import shutil
import subprocess

import pytest


def commands(tripod):
    listing = tripod.run("--help").stdout.partition("SUBCOMMANDS:")[2].partition("Examples:")[0]
    return re.findall(r"^  (\w+)", listing, re.MULTILINE)


def options(tripod, command):
    return set(re.findall(r"^ +(?:-\w, +)?(--[\w-]+)", tripod.run(command, "--help").stdout, re.MULTILINE))


def shell(tripod, name, *arguments):
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    tripod.write(f"tripod.{name}", tripod.run("completions", name).stdout)
    env = tripod.env | {"HOME": str(tripod.folder)}
    return subprocess.run([name, *arguments], cwd=tripod.folder, env=env, check=True, capture_output=True, text=True)


def in_bash(tripod, *words):
    """What is offered for the last word, and how paths are to be completed."""
    script = 'source tripod.bash; compopt() { echo "$2"; }; COMP_WORDS=(tripod "$@") COMP_CWORD=$#; _tripod'
    return set(shell(tripod, "bash", "-c", script + '; echo "${COMPREPLY[@]}"', "bash", *words).stdout.split())


def test_every_command_has_examples_that_use_only_its_own_options(tripod):
    assert {"capture", "serve", "completions"} <= set(commands(tripod))
    for command in commands(tripod):
        examples = tripod.run(command, "--help").stdout.partition("Examples:")[2]
        uses = re.findall(rf"tripod {command}\b([^|\n]*)", examples)
        assert uses, command
        used = {word.partition("=")[0] for use in uses for word in shlex.split(use) if word.startswith("--")}
        assert used <= options(tripod, command)


def test_bash_offers_every_command_and_option(tripod):
    assert in_bash(tripod, "") == {*commands(tripod), "--help", "--version"}
    for command in commands(tripod):
        assert in_bash(tripod, command, "--") == options(tripod, command)


@pytest.mark.parametrize(
    "words, offered",
    [
        ("capture --tonemap a", "aces agx"),
        ("capture --tonemap = a", "aces agx"),
        ("capture --aa =", "msaa off taa"),
        ("capture --env s", "studio default"),
        ("capture --feature blo", "bloom default"),
        ("capture --pass final,overd", "final,overdraw"),
        ("capture --size 6", ""),
        ("capture -o s", "default"),
        ("capture --sheet s", "default"),
        ("diff --tolerance cr", "cross-device"),
        ("serve --root s", "dirnames"),
        ("completions z", "zsh"),
    ],
)
def test_bash_offers_an_options_words_and_paths(tripod, words, offered):
    assert in_bash(tripod, *words.split()) == set(offered.split())


def test_fish_offers_options_words_and_files(tripod):
    tripod.write("stool.glb", "")
    lines = ["tripod capt", "tripod capture --tonem", "tripod capture --tonemap ag", "tripod capture sto"]
    script = "source tripod.fish; " + "; ".join(f"complete -C '{line}'" for line in lines)
    offered = [line.partition("\t")[0] for line in shell(tripod, "fish", "-c", script).stdout.splitlines()]
    assert offered == ["capture", "--tonemap", "agx", "stool.glb"]


def test_zsh_completes_options_words_and_files(tripod):
    tripod.write("stool.glb", "")
    typed = "tripod capt\tsto\t--tonem\tag\t--env stu\t"
    script = f"""
    zmodload zsh/zpty; zpty inner zsh -f
    zpty -w inner 'autoload compinit; compinit -u; source tripod.zsh; tripod() {{ echo "<$*>" > got }}'
    zpty -w inner '{typed}'; zpty -w inner exit; zpty -r inner
    """
    shell(tripod, "zsh", "-fc", script)
    assert (tripod.folder / "got").read_text() == "<capture stool.glb --tonemap=agx --env studio>\n"
