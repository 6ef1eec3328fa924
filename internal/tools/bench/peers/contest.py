"""The peers' side of the conversation with the benchmark program."""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Job:
    """What every contestant trains. job.go explains the fields."""

    agent: str
    width: int
    batch: int
    quantiles: int
    replay: int
    warmup: int
    target_every: int
    target_mix: float
    gamma: float
    rate: float
    epsilon: float
    clip_norm: float
    seconds: float


type Trainer = Callable[[], int]
"""Trains on for a moment, and returns how many updates that took."""


def serve(start: Callable[[Job], Trainer]) -> None:
    """Answers each job on standard input with its updates a CPU second."""
    for line in sys.stdin:
        job = Job(**json.loads(line))
        train = start(job)
        train()  # Compiling and warming up are not timed.
        updates, began = 0, time.process_time()
        while time.process_time() - began < job.seconds:
            updates += train()
        print(updates / (time.process_time() - began), flush=True)
