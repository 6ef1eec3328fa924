"""Our agents on Gymnasium's environments, over the protocol of docs/protocol.md."""

import base64
import copy
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any, SupportsFloat, TypeAlias

import gymnasium
import numpy as np
import pandas as pd
from gymnasium import spaces

from ._arguments import PathLike, text
from ._program import Program, UsageError
from ._results import Result

Env: TypeAlias = gymnasium.Env[Any, Any]


class _Spaces:
    """Translates between an environment's spaces and the protocol's flat lists."""

    def __init__(self, env: Env) -> None:
        self._observations, self._actions = env.observation_space, env.action_space
        self.spec: dict[str, object] = {
            "protocol": 1,
            "name": env.spec.id if env.spec else type(env.unwrapped).__name__,
            "features": spaces.flatdim(self._observations),
        }
        if isinstance(self._actions, spaces.Discrete):
            self.spec["actions"] = int(self._actions.n)
        elif isinstance(self._actions, spaces.Box) and self._actions.is_bounded():
            self.spec |= {
                "low": self._actions.low.ravel().tolist(),
                "high": self._actions.high.ravel().tolist(),
            }
        else:
            raise UsageError(f"actions must be Discrete or a bounded Box, not {self._actions}")

    def flat(self, observation: object) -> object:
        return np.asarray(spaces.flatten(self._observations, observation), dtype=float).tolist()

    def action(self, sent: Any) -> Any:  # noqa: ANN401
        if isinstance(self._actions, spaces.Discrete):
            return int(sent + self._actions.start)
        return spaces.unflatten(self._actions, np.asarray(sent))


class Agent:
    """Acts in an environment by a model that `solve` saved."""

    def __init__(self, model: PathLike | None, env: Env) -> None:
        self._file = Path(model).expanduser().read_bytes() if model else None
        self._spaces = _Spaces(env)
        self._program: Program | None = None

    def act(self, observation: object, reward: SupportsFloat | None = None) -> Any:  # noqa: ANN401
        """Chooses an action. After an episode's first, the rule static-cvar needs the reward just earned."""
        request = {"op": "act", "observation": self._spaces.flat(observation)}
        if reward is not None:
            request["reward"] = float(reward)
        if self._program is None or self._program.closed:
            self._program = Program("act", [self._model()], {})
        return self._spaces.action(self._program.ask(request)["action"])

    def save(self, path: PathLike) -> None:
        """Writes the model, for `Agent(path, env)` to load."""
        Path(path).expanduser().write_bytes(self._model())

    def _model(self) -> bytes:
        if self._file is None:
            raise UsageError("a comparison of several policies keeps no agent: solve again with one")
        return self._file

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_program": None}


class Solution(Result, Agent):
    """What `solve` gives: the results of training, and the agent. A notebook shows its learning curve."""

    _FILES = ("curve.svg",)

    def __init__(self, summary: dict[str, Any], out: Path, model: Path | None, env: Env) -> None:
        Result.__init__(self, summary, out)
        Agent.__init__(self, model, env)

    @property
    def mean_return(self) -> float:
        """Over new episodes after training."""
        return float(self.summary["mean_return"])

    @cached_property
    def curve(self) -> pd.DataFrame:
        """The mean return by step of training."""
        return self._table("curve", "step")

    def _repr_html_(self) -> str:
        chart = base64.b64encode(self._out["curve.svg"]).decode()
        return f'<p>Mean return {self.mean_return:.4g}</p><img src="data:image/svg+xml;base64,{chart}">'


def solve(env: Env | str | Callable[[], Env], **flags: object) -> Solution:
    """Train an agent on a Gymnasium environment, its id, or a function that makes one.

    An environment that is given is copied, and left as it was. With `model=path`,
    interrupted training leaves a checkpoint for `resume=True`.

    >>> agent = solve(gymnasium.make("LunarLander-v3"), agent="qrdqn")
    """

    def make() -> Env:
        if isinstance(env, str):
            return gymnasium.make(env)
        return copy.deepcopy(env) if isinstance(env, gymnasium.Env) else env()

    compares = "," in text("policy", flags.get("policy"))
    outputs = ["out"] if compares else ["out", "model"]
    with ExitStack() as opened:
        first = opened.enter_context(make())
        translator = _Spaces(first)
        program = opened.enter_context(Program("train", [], {**flags, "env": "stdio"}, outputs))
        _serve(program, translator, first, lambda: opened.enter_context(make()))
        return Solution(program.result(), program.outputs["out"], program.outputs.get("model"), first)


def _serve(program: Program, translator: _Spaces, first: Env, make: Callable[[], Env]) -> None:
    envs = {0: first}
    while (request := program.receive())["op"] != "close":
        if request["op"] == "step":
            observation, reward, terminated, truncated, _ = envs[request["env"]].step(
                translator.action(request["action"])
            )
            ending = {"terminated": bool(terminated), "truncated": bool(truncated)}
            program.send({"observation": translator.flat(observation), "reward": float(reward), **ending})
        elif request["op"] == "reset":
            if request["env"] not in envs:
                envs[request["env"]] = make()
            observation, _ = envs[request["env"]].reset(seed=int(request["seed"]))
            program.send({"observation": translator.flat(observation)})
        else:
            program.send(translator.spec)
