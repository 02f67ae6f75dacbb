"""The rules, one mechanic a file. Numbers in brackets, such as (A1), cite docs/rules.md and docs/games/."""
