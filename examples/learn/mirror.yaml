name: Mirror match
rules: wasteland
distance: {min: 6, max: 14}
round_limit: 30
sides:
  - name: Learner
    tactics: random  # The learner keeps only its standing orders, so that both sides have the same.
    members: &gang
      - name: Bruiser
        health: 4
        threshold: 7
        armour: {reduction: 1, durability: 4}
        weapons:
          - {name: machete, damage: 2d6, ap: 4}
      - name: Scout
        count: 2
        health: 3
        threshold: 6
        bullets: 10
        weapons:
          - {name: pistol, damage: 1d8, ap: 3, range: 8}
          - {name: knife, damage: 1d4+1, ap: 3}
  - name: Rival
    tactics: random
    members: *gang
