"""DQN on CartPole and DDPG on Pendulum, by Stable-Baselines3."""

from typing import Any

import numpy as np
import torch
from stable_baselines3 import DDPG, DQN
from stable_baselines3.common.noise import NormalActionNoise

from contest import Job, Trainer, serve

STEPS_A_CALL = 100


def build(job: Job) -> DQN | DDPG:
    shared: dict[str, Any] = {
        "learning_rate": job.rate,
        "buffer_size": job.replay,
        "learning_starts": job.warmup,
        "batch_size": job.batch,
        "tau": job.target_mix,
        "gamma": job.gamma,
        "train_freq": 1,
        "gradient_steps": 1,
        # Fused Adam is faster than the library's default.
        "policy_kwargs": {"net_arch": [job.width, job.width], "optimizer_kwargs": {"fused": True}},
        "device": "cpu",
        "seed": 1,
    }
    if job.agent == "ddpg":
        noise = NormalActionNoise(np.zeros(1), np.full(1, job.epsilon))
        return DDPG("MlpPolicy", "Pendulum-v1", action_noise=noise, **shared)
    return DQN(
        "MlpPolicy",
        "CartPole-v1",
        target_update_interval=job.target_every,
        exploration_initial_eps=job.epsilon,
        exploration_final_eps=job.epsilon,
        max_grad_norm=job.clip_norm,
        **shared,
    )


def start(job: Job) -> Trainer:
    model = build(job)
    model.learn(job.warmup)

    def train() -> int:
        model.learn(STEPS_A_CALL, reset_num_timesteps=False)
        return STEPS_A_CALL

    return train


if __name__ == "__main__":
    torch.set_num_threads(1)
    serve(start)
