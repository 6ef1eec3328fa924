version: "2"

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - misspell
    - revive
    - unconvert
    - unparam
  settings:
    gocognit:
      min-complexity: 25
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    depguard:
      rules:
        foundations:
          files: ["**/risk/*.go", "**/data/*.go", "**/market/env/*.go", "!$test"]
          deny:
            - pkg: github.com/drl-trade/drl-trade
              desc: risk, data and market/env import nothing of ours
        validate:
          files: ["**/risk/validate/**", "!$test"]
          allow: [$gostd, gonum.org, github.com/drl-trade/drl-trade/risk]
        market:
          files: ["**/market/**", "!$test"]
          deny:
            - pkg: github.com/drl-trade/drl-trade/agents
              desc: markets know nothing of agents
            - pkg: github.com/drl-trade/drl-trade/backtest
              desc: markets know nothing of backtests
        agents:
          files: ["**/agents/**", "!$test"]
          deny:
            - pkg: github.com/drl-trade/drl-trade/data
              desc: agents know environments, not prices
            - pkg: github.com/drl-trade/drl-trade/market$
              desc: agents know environments, not prices
            - pkg: github.com/drl-trade/drl-trade/backtest
              desc: agents know environments, not prices
        backtest:
          files: ["**/backtest/**", "!**/backtest/study/**", "!$test"]
          deny:
            - pkg: github.com/drl-trade/drl-trade/agents
              desc: only backtest/study joins markets and agents

formatters:
  enable: [gofmt]
