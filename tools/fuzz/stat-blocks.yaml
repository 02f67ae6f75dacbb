# A seed for the fuzzer, with every key of stat blocks and triggers.
rules: flare_fall
house_rules: {free_attacks: true, long_range: double, blocking: true}
distance: 6
round_limit: 6
ground: [{kind: cover, min: [5, 0], max: [6, 1], grade: 2}]
progress: {round: 2}
sides:
  - name: Crew
    tactics: {style: tactical, react: always, plot_points: judged}
    members:
      - name: Gunner
        attributes: {technique: 1, presence: 1}
        plot_points: 3
        armour: {threshold: 2, defence: 1, durability: 2}
        state: {aiming_at: Matriarch, ap_owed: 2}
        weapons:
          - name: shotgun
            damage: 2d4 piercing
            range: 6
            long_range: 12
            clip: 2
            loaded: 1
            reload: 3
            rate: 2
            effects: [{name: knock, test: margin >= 2, push: 1}]
          - {name: hatchet, damage: 1d6, type: slashing, range: 4, thrown: true, attribute: none}
        abilities:
          - {name: riposte, when: is_hit, test: attack is melee, reaction: true, attack: melee}
          - {name: overwatch, when: enemy_enters, attack: shotgun, modify: {advantage: -1}}
          - {name: steady, when: attacks, repeats: true, modify: {rolls: 1, damage: 1d4, ignore_cover: true}}
      - name: Guard
        arrives: 3
        abilities:
          - {name: step in, when: is_attacked, who: ally, range: 2, redirect: true}
          - {name: mark, range: 9, condition: {name: marked, threshold: -1, attackers_advantage: 1, turns: 2}}
  - name: Nest
    tactics: tactical
    members:
      - name: Matriarch
        actions: 2
        move: 5
        resists: [piercing]
        vulnerable: [slashing]
        immune: [acid, stunned]
        state: {reacted: true, bonus_actions: 1}
        weapons: [{name: claws, damage: 1d4, attacks: 2}]
        abilities:
          - {name: shriek, use: encounter, summon: {count: 1d2}}
          - {name: swarm, when: half_health, summon: {from: wasteland/Salt Rat, limit: 2}}
          - {name: frenzy, when: drops, grant_actions: 1}
          - {name: spit, recharge: 5, range: 6, radius: 1, max_targets: 2, damage: 1d6, type: acid, save: speed, half_on_save: true}
      - {name: Hatchling, count: 2, health: 1, summoned_by: shriek}
      - {name: Firstborn, health: 1, summoned_by: shriek, state: {summoned: true}}
      - name: Straggler
        morale: {when: health < 50% or allies = 0, check: presence, outcome: flee}
        state: {fleeing: true, conditions: [{name: burning, damage: 1, type: fire, turns: 1}]}
