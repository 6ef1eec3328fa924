import copy
from typing import Any

import gymnasium
import numpy as np
import pandas as pd
import pytest
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env

import drl_trade


@pytest.mark.parametrize("flags", [{}, {"actions": 5, "loss_budget": 0.1}, {"short": True, "asset": "SPY"}])
def test_the_trading_env_passes_gymnasiums_checks(prices: pd.DataFrame, flags: dict[str, Any]) -> None:
    with drl_trade.TradingEnv(prices, **flags) as env:
        check_env(env, skip_render_check=True)


def test_compounded_rewards_are_the_backtests_equity(prices: pd.DataFrame) -> None:
    targets = pd.DataFrame(
        np.random.default_rng(2).uniform(0, 0.5, prices.shape), prices.index, prices.columns
    )
    terms: dict[str, Any] = {"cost_bps": 7, "order_fee": 1, "cash_rate": 0.03}
    booked = drl_trade.backtest(prices, targets=targets, seeds=1, steps=4, **terms).equity["yours"]

    env = drl_trade.TradingEnv(prices, episode_bars=0, **terms)
    _, info = env.reset()
    equity, over = info["equity"], False
    while not over:
        _, reward, _, over, info = env.step(targets[env.assets].loc[info["time"]])
        equity *= 1 + reward
        assert info["equity"] == booked[info["time"]]
    assert equity == pytest.approx(booked.iloc[-1], rel=1e-12)


def test_ones_own_feature_is_seen_on_its_date(prices: pd.DataFrame) -> None:
    env = drl_trade.TradingEnv(prices["SPY"], features=prices["TLT"].rename("bonds"))
    observation, info = env.reset(seed=1)
    assert observation[env.feature_names.index("bonds")] == np.float32(prices["TLT"][info["time"]])


def test_a_bad_action_changes_nothing(prices: pd.DataFrame) -> None:
    with drl_trade.TradingEnv(prices) as env, copy.deepcopy(env) as twin:
        env.reset(seed=3)
        twin.reset(seed=3)
        for action in [np.nan, 0], [1]:
            with pytest.raises(drl_trade.Error, match="finite number"):
                env.step(action)
        assert env.step([0.5, 0.5])[1:] == twin.step([0.5, 0.5])[1:]


def test_a_closed_env_needs_a_reset(prices: pd.DataFrame) -> None:
    env = drl_trade.TradingEnv(prices, actions=2)
    env.close()
    with pytest.raises(drl_trade.Error, match="reset it first"):
        env.step(0)
    env.reset()
    _, reward, _, _, info = env.step(0)
    assert (repr(reward), repr(info["equity"])) == (
        "0.0",
        "100000.0",
    )  # A vector of them would round to ints.


def test_the_env_refuses_bad_flags_at_once(prices: pd.DataFrame) -> None:
    with pytest.raises(drl_trade.UsageError, match="--actions must be"):
        drl_trade.TradingEnv(prices, actions=1)


class Echo(gymnasium.Env[np.int64, np.int64]):
    """Pays 1 / unit for naming what was seen. Neither space starts at 0."""

    def __init__(self, unit: float = 1) -> None:
        self.observation_space = self.action_space = spaces.Discrete(2, start=-1)
        self.unit = unit

    def reset(self, *, seed: int | None = None, options: object = None) -> tuple[np.int64, dict[str, Any]]:
        super().reset(seed=seed)
        self.shown = np.int64(self.np_random.integers(-1, 1))
        return self.shown, {}

    def step(self, action: np.int64) -> tuple[np.int64, float, bool, bool, dict[str, Any]]:
        return self.shown, float(action == self.shown) / self.unit, True, False, {}


def test_solve_learns_and_its_agent_can_be_saved() -> None:
    solution = drl_trade.solve(Echo(), agent="qrdqn", steps=3000, hidden=16)
    assert solution.mean_return == 1
    assert solution.curve["mean_return"].iloc[-1] == 1
    assert "image/svg" in solution._repr_html_()
    solution.save("echo.model")
    for agent in solution, copy.deepcopy(solution), drl_trade.Agent("echo.model", Echo()):
        assert [agent.act(-1), agent.act(0, reward=1)] == [-1, 0]


def test_solve_takes_continuous_actions(prices: pd.DataFrame) -> None:
    env = drl_trade.TradingEnv(prices, episode_bars=5)
    solution = drl_trade.solve(env, steps=100, hidden=8)
    assert solution.act(env.reset()[0]) in env.action_space


def test_solve_compares_policies() -> None:
    solution = drl_trade.solve(Echo, policy=["mean", "static-cvar"], steps=50, hidden=8)
    assert len(solution.policies) == 2
    with pytest.raises(drl_trade.UsageError, match="several policies"):
        solution.act(0)


def test_solve_says_what_went_wrong() -> None:
    with pytest.raises(ZeroDivisionError):
        drl_trade.solve(Echo(unit=0))
    with pytest.raises(drl_trade.Error, match="NaN is not a finite number"):
        drl_trade.solve(Echo(unit=np.nan))
    with pytest.raises(drl_trade.UsageError, match="did you mean --steps"):
        drl_trade.solve("CartPole-v1", stesp=5)
