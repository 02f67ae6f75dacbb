name: Every key beyond attacks
rules: dallaire
house_rules: {harm: health_and_grit, luck_pool: true}
progress: {round: 2, next: Zoë}
ground:
  - {name: Rubble, kind: difficult, min: [2, -2], max: [4, 2]}
  - {kind: climb, min: [5, 0], max: [6, 3], difficulty: easy}
  - {kind: cover, min: [9, 0], max: [10, 1], object: Wall}
chaos:
  name: Warps
  mutations:
    - {name: Spines, when: is_hit, damage: 1d4}
    - {name: Leap, use: encounter, condition: {name: springy, speed: 3, turns: 1}}
sides:
  - name: Crew
    luck_tokens: 2
    tactics: {style: tactical, stunt: defence, recover: when_hurt}
    objectives:
      - {name: Open the vault, effort: 12, done: 3, at: [12, 0], test: {attribute: clever, skill: 2}, setback: 1d3}
      - {rounds: 9}
    members:
      - name: Zoë
        at: [0, 0]
        health: 16
        grit: 1
        attributes: {might: 2, deft: -1}
        supplies: {energy: 2, scrap: 1}
        armour: {name: Coat, reduction: 1, durability: 2, recipe: {biomass: 2, tech: 2}}
        weapons:
          - {name: Bomb, damage: extreme, range: far, blast: 2, shots: 1, test: clever}
          - {name: Knife, damage: light, durability: 2, seized: true}
        abilities:
          - {name: Flare, use: prism, range: 6, radius: 2, save: {attribute: deft, difficulty: 15}, push: 2}
          - {name: Mend, use: stim, uses: 2, actions: 2, target: ally, heal: 1d6+1}
          - {name: Jab, roll: {attribute: might, against: defence}, condition: poisoned}
        state:
          health_lost: 5
          held_by: Brute
          dodging: true
          guard: 3
          mutation: Leap
          mutation_uses: 0
          conditions: [sickened, {name: burning, turns: 2, damage: 1d4, ends_on: deft}]
  - name: Foes
    members:
      - {name: Brute, at: [1, 0], health: 20, size: 2, role: boss, description: Large., state: {lost_turn: true}}
      - {name: Drone, at: [10, 1], health: 5, traits: [robot], state: {hidden: true}}
      - {name: Wall, at: [9, 0], health: 30, defence: 5, traits: [object]}
