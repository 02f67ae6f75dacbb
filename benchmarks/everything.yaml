# Uses every feature of the engine, so that the guard's checksum notices a change to any of them.
# Its checks name no attribute, so scenarios.py can play it under every ruleset.
name: Everything at once
rules: wasteland
house_rules: {luck_pool: on}
distance: {min: 4, max: 20}
round_limit: 12
sunlight: true
ground:
  - {name: mud, kind: difficult, min: [2, -1], max: [3, 1]}
  - {name: wreck, kind: climb, min: [6, 4], max: [9, 9]}
  - {name: behind the crates, kind: cover, min: [-2, 1], max: [0, 3], object: Crates}
chaos:
  mutations:
    - {name: scales, use: passive, condition: {name: scaly, defence: 1, health: 1}}
    - {name: spit, use: encounter, range: 6, damage: 1d6, save: {}, condition: poisoned}
    - {name: barbs, when: is_hit, damage: 1d4}
sides:
  - name: Crew
    tactics: tactical
    missions: 0
    objectives:
      - {name: the beacon, effort: 16, at: [-9, 0], setback: 1}
    members:
      - name: Duellist
        health: 5
        threshold: 7
        attributes: {speed: 2, vigor: 1, luck: 5}
        armour: {reduction: 1, durability: 5, recipe: {scrap: 4}}
        shield: {durability: 2}
        weapons:
          - {name: sabre, damage: 2d6, attribute: vigor, advantage: 1, durability: 2, recipe: {scrap: 3, tech: 2}}
          - {name: dirk, damage: 1d6+1d4-1, ap: 3, durability: 1}
        abilities:
          - {name: pep pill, use: stim, ap: 1, heal: 2, grant_ap: 3, recipe: {chemicals: 2}}
      - name: Archer
        health: 4
        threshold: 6
        bullets: 3
        supplies: {energy: 2}
        weapons:
          - {name: bow, damage: 1d12, ap: 5, range: very far, shots: 4, durability: 2}
          - {name: revolver, damage: 2d8-1d4, ap: 3, range: near, advantage: -2}
          - {name: pipe bomb, damage: 2d6, range: 10, blast: 1, shots: 1, test: {difficulty: 4}}
          - {name: laser, damage: 3d8, range: far, recipe: {electronics: 2, tech: 4}}
        abilities:
          - {name: flare prism, use: prism, range: 8, radius: 1, roll: {difficulty: 5}, push: 3, condition: stunned}
      - {name: Crates, traits: [object], at: [1, 3], health: 2, threshold: 6}
  - name: Raiders
    tactics: {style: simple, target: weakest, sacrifice_armour: always, sacrifice_shield: always, sacrifice_weapon: on_miss}
    objectives:
      - {name: hold out, rounds: 7}
    members:
      - name: Raider
        count: 5
        health: 3
        threshold: 6
        armour: {reduction: 1, durability: 3}
        shield: {durability: 1}
        weapons:
          - {name: spear, damage: medium, reach: 2, durability: 1}
  - name: Beasts
    tactics: random
    members:
      - name: Jackal
        at: [12, 6]
        health: 3
        weapons:
          - {name: bite, damage: 1d6}
        tactics:
          script:
            - {when: allies = 0, do: surrender}
            - {when: health < 50% and enemies > 1, do: flee}
            - attack weakest
      - name: Hulk
        size: 2
        at: [10, 8]
        health: 8
        threshold: 8
        armour: {reduction: 2}
        weapons:
          - {name: claws, damage: heavy, ap: 5}
          - {name: tail, damage: 4, ap: 2}
        abilities:
          - {name: tongue, range: 6, pull: 4, condition: {name: sickened, turns: 2}}
          - {name: knit, when: turn_starts, heal: 1, uses: 2}
