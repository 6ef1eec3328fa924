"""Times TradingEnv from Python, on the built-in sample. Nearly every step trades."""

import os
import time

import drl_trade

STEPS = 100_000


def main() -> None:
    for actions in 5, None:
        began = os.times()
        with drl_trade.TradingEnv(actions=actions) as env:
            env.action_space.seed(1)
            chosen = [env.action_space.sample() for _ in range(1000)] * (STEPS // 1000)
            env.reset(seed=1)
            start = time.perf_counter()
            for action in chosen:
                if env.step(action)[3]:
                    env.reset()
            clock = time.perf_counter() - start
        cpu = sum(os.times()[:4]) - sum(began[:4])  # Both processes', with the program's start.
        print(f"{env.action_space}: {STEPS / clock:,.0f} steps a second, {STEPS / cpu:,.0f} a CPU second")


if __name__ == "__main__":
    main()
