"""The tests run against the installed wheel, and compare it with the command line."""

import json
import subprocess
import sysconfig
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest

import drl_trade

PROGRAM = Path(sysconfig.get_path("scripts"), "drl-trade")


@pytest.fixture(autouse=True)
def scratch(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Path]:
    """Gives each test a working folder, and one for temporary files that it must leave empty."""
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    yield folder
    assert not list(folder.iterdir())


@pytest.fixture
def prices() -> pd.DataFrame:
    """Prices with all 17 digits, so that any rounding on the way shows."""
    returns = np.random.default_rng(1).normal(0.0004, 0.01, (560, 2))
    dates = pd.bdate_range("2015-01-01", periods=len(returns))
    return pd.DataFrame(100 * np.exp(returns.cumsum(axis=0)), dates, ["SPY", "TLT"])


@pytest.fixture
def model(prices: pd.DataFrame) -> drl_trade.Model:
    return drl_trade.train(prices["SPY"][:500], model="spy.model", seeds=1, steps=4, hidden=8)


@pytest.fixture
def command_line() -> Callable[[str], Any]:
    def run(words: str) -> object:
        return json.loads(subprocess.run([PROGRAM, *words.split(), "--json"], capture_output=True).stdout)

    return run
