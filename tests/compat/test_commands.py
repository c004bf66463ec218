"""The released commands, flags and documented entry points remain."""

import json
import re
import runpy
import subprocess
import sys

import pytest

from tests.compat.test_playing_together import includes
from tests.processes import ROOT, TODAY


def output(build, name, *flags):
    call = [*build.command(name), *map(str, flags)]
    return subprocess.check_output(call, env=build.environment, encoding="utf-8")


def flags_in(help_text):
    """Returns each flag of a --help page, and whether it takes a value."""
    entries = re.findall(r"^  (-\S.*?)(?:  |$)", help_text, re.MULTILINE)
    return {
        flag: bool(re.search(r" [^-]", entry))
        for entry in entries
        for flag in re.findall(r"(?<!\S)--?[\w-]+", entry)
    }


@pytest.mark.parametrize("name", ["mensh-server", "mensh-client", "mensh-arena"])
def test_every_released_flag_remains(release, name):
    released, today = (flags_in(output(build, name, "--help")) for build in (release, TODAY))
    assert len(released) > 8
    assert {flag: today.get(flag) for flag in released} == released


def test_the_arena_prints_the_released_fields(release):
    def shape(value):
        if isinstance(value, dict):
            return {key: shape(item) for key, item in value.items()}
        return [shape(item) for item in value[:1]] if isinstance(value, list) else None

    flags = "--players", "novice,baseline", "--rounds", 4, "--jobs", 1, "--json"
    released, today = (json.loads(output(b, "mensh-arena", *flags)) for b in (release, TODAY))
    assert includes(shape(today), shape(released))


@pytest.mark.parametrize(
    "module",
    [
        "mensh_server",
        "mensh_client",
        "mensh_server.arena.tuning",
        "tests.bench",
        "tests.simulation",
    ],
)
def test_an_entry_point_with_flags_shows_its_help(module):
    call = [sys.executable, "-m", module, "--help"]
    assert subprocess.check_output(call, cwd=ROOT, env=TODAY.environment).startswith(b"usage: ")


@pytest.mark.parametrize(
    "module", ["tests.catalogues", "tests.client.tui.picture", "tests.server.bots.timing"]
)
def test_an_entry_point_that_has_moved_forwards_to_a_script_that_loads(module, monkeypatch):
    # These scripts rewrite files or run for minutes, so they are loaded and not run.
    run_module, forwarded = runpy.run_module, []
    monkeypatch.setattr(runpy, "run_module", lambda name, **_: forwarded.append(name))
    run_module(module, run_name="__main__")
    (script,) = forwarded
    assert run_module(script)["__doc__"]
