# What `make bench` installs. The versions are those of docs/performance.md.
channels: [conda-forge]
dependencies:
  - python=3.12
  - jax=0.10.2
  - jaxlib=0.10.2=cpu*
  - pytorch=2.10.0=cpu*
  - stable-baselines3=2.7.1
  - gymnasium=1.2.3
  - mypy
  - ruff
