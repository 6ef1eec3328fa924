"""Times TradingEnv from Python, on the built-in sample or the files given. Nearly every step trades."""

import os
import statistics
import sys
import time

import drl_trade

ROUNDS, STEPS = 50, 2000


def main() -> None:
    for actions in 5, None:
        began, rates = os.times(), []
        with drl_trade.TradingEnv(*sys.argv[1:], actions=actions) as env:
            env.action_space.seed(1)
            chosen = [env.action_space.sample() for _ in range(STEPS)]
            env.reset(seed=1)
            for _ in range(ROUNDS):
                start = time.perf_counter()
                for action in chosen:
                    if env.step(action)[3]:
                        env.reset()
                rates.append(STEPS / (time.perf_counter() - start))
        cpu = sum(os.times()[:4]) - sum(began[:4])  # Both processes', with the program's start.
        print(
            f"{env.action_space}: {statistics.median(rates):,.0f} steps a second in the median round,",
            f"{max(rates):,.0f} in the best, and {ROUNDS * STEPS / cpu:,.0f} a CPU second in all",
        )


if __name__ == "__main__":
    main()
