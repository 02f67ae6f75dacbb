# A third of these fights last for over 50 rounds. Its bestiary entries are written out, so that they never change.
rules: dallaire
sides:
- name: party
  members:
  - name: Bulwark
    attributes: {might: 3, deft: 0, clever: -1, social: 1}
    health: 20
    armour: {reduction: 2, durability: 8, name: riot suit}
    shield: {durability: 3, name: stop sign}
    weapons:
    - {name: mower blade, damage: medium, durability: 3, skill: '2'}
    - {name: nail bat, damage: light, durability: 2}
    abilities:
    - name: wide swing
      use: encounter
      radius: 1
      roll: {attribute: might, against: defence}
      damage: light
    - {name: not today, use: daily, actions: 0, heal: 2d6}
  - name: Deadeye
    attributes: {might: 0, deft: 3, clever: 1, social: -1}
    defence: 14
    bullets: 8
    armour: {reduction: 1, durability: 3, name: quilted coat}
    weapons:
    - {name: long rifle, damage: medium, range: 24, durability: 3, skill: '2'}
    - {name: shiv, damage: light, durability: 2, attribute: deft}
    abilities:
    - name: light feet
      use: passive
      condition: {name: light-footed, speed: 2}
  - name: Archivist
    attributes: {might: -1, deft: 1, clever: 4, social: 0}
    health: 13
    bullets: 6
    armour: {reduction: 1, durability: 3, name: quilted coat}
    weapons:
    - name: humming tube
      damage: extreme
      range: 12
      shots: 3
      durability: 1
      attribute: clever
      test: {attribute: clever, difficulty: 11}
    - {name: revolver, damage: light, range: 12, durability: 4}
    - {name: shiv, damage: light, durability: 2, attribute: deft}
    abilities:
    - name: patch up
      use: encounter
      uses: 2
      range: 2
      roll: {attribute: clever, difficulty: 11}
      heal: 2d6
    - {name: mind spike, use: daily, range: 12, save: clever, damage: heavy, condition: stunned}
  - name: Haggler
    attributes: {might: 0, deft: 2, clever: 0, social: 3}
    bullets: 10
    armour: {reduction: 1, durability: 6, name: sports pads}
    weapons:
    - {name: revolver, damage: light, range: 12, durability: 4, skill: '2'}
    - {name: grenade, damage: extreme, range: 12, shots: 1, blast: 1}
    - {name: shiv, damage: light, durability: 2, attribute: deft}
    abilities:
    - name: pep talk
      use: encounter
      radius: 6
      condition: {name: heartened, turns: 2, rolls: 1}
    - name: trip
      roll: {attribute: deft, against: deft}
      condition: {name: sprawling, turns: 1, defence: -3, speed: -3}
- name: Keep
  members:
  - name: Golem
    health: 150
    defence: 19
    armour: {reduction: 6}
    weapons:
    - {damage: 1d4}
