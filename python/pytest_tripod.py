"""Tripod's pytest plugin. pytest loads it for every run, so it imports Tripod only for a test that uses `golden`."""

from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from tripod.golden import Golden


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("tripod").addoption(
        "--update-goldens", action="store_true", help="write the goldens that are missing or do not match"
    )
    parser.addini("golden_tolerance", "the default tolerance of the golden fixture", default="exact")


@pytest.fixture
def golden(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> "Golden":
    """Compares a frame or an array with the files in goldens/, beside the test's module."""
    from tripod.golden import Golden

    return Golden(
        folder=request.path.parent / "goldens" / request.path.stem,
        test=request.node.nodeid.partition("::")[2].replace("::", "."),
        evidence=lambda: tmp_path_factory.mktemp("golden"),
        tolerance=request.config.getini("golden_tolerance"),
        update=request.config.getoption("--update-goldens"),
    )
