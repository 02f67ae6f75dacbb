# The middle of a turn, for `fracas advise`. Two shots have dealt 12 damage against a threshold of 10, which cost the
# Raider 1 health and left 2 over. With this pistol it is better to bank the last 4 AP. With 1d12 it is better to shoot.
# Later turns are played as `simple`, so that the odds can be worked out on paper.
name: A third attack, or bank?
rules: flare_fall
distance: 20
round_limit: 2
progress: {next: Juno, order: [Juno, Raider], turn: {ap: 4}}
sides:
  - name: Drifter
    tactics: simple
    members:
      - name: Juno
        health: 1
        threshold: 4
        weapons:
          - {name: pistol, damage: 1d4, ap: 3, range: 100}
  - name: Raiders
    tactics: simple
    members:
      - name: Raider
        health: 2
        threshold: 10
        state: {health_lost: 1, carried: 2}
        weapons:
          - {name: rifle, damage: 1d6, ap: 10, range: 100}
