# Four survivors against a raiding band. Both sides play `adaptive`, the default.
name: Ambush at the petrol station
rules: wasteland
distance: 12
sides:
  - name: Crew
    members:
      - name: Bruiser
        health: 4
        threshold: 8
        attributes: {speed: 2}
        armour: {reduction: 1, durability: 6}
        shield: {durability: 2}
        weapons:
          - {name: machete, damage: 2d6, ap: 4, durability: 3}
      - name: Marksman
        health: 4
        threshold: 7
        attributes: {speed: 3}
        bullets: 9
        armour: {reduction: 1, durability: 4}
        weapons:
          - {name: rifle, damage: 1d10, ap: 4, range: far, durability: 4}
          - {name: knife, damage: 1d4+1, ap: 3, durability: 3}
      - name: Scout
        health: 3
        threshold: 7
        attributes: {speed: 2}
        bullets: 12
        weapons:
          - {name: pistol, damage: 1d8, ap: 3, range: 8, durability: 3}
      - name: Tank
        health: 5
        threshold: 9
        armour: {reduction: 2, durability: 8}
        weapons:
          - {name: sledgehammer, damage: 2d8, ap: 6, durability: 5}
  - name: Raiders
    members:
      - name: Scrapper
        count: 3
        health: 3
        threshold: 7
        attributes: {speed: 2}
        weapons:
          - {name: pipe, damage: 1d6+1, ap: 3, durability: 2}
      - name: Gunner
        count: 2
        health: 3
        threshold: 7
        attributes: {speed: 1}
        bullets: 10
        armour: {reduction: 1, durability: 3}
        weapons:
          - {name: shotgun, damage: 2d4, ap: 5, range: near, durability: 2}
      - name: Warlord
        health: 5
        threshold: 9
        armour: {reduction: 1, durability: 6}
        shield: {durability: 2}
        weapons:
          - {name: axe, damage: 2d8, ap: 5, durability: 4}
