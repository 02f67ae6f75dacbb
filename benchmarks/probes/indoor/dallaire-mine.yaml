format_version: 1
rules: dallaire
sides:
- name: Party
  members:
  - name: Bulwark
    at: [2, 2]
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
      uses: 1
      radius: 1
      roll: {attribute: might, against: defence}
      damage: light
    - {name: not today, use: daily, uses: 1, actions: 0, heal: 2d6}
    role: hero
    description: Holds up a stop sign, and is usually obeyed.
  - name: Deadeye
    at: [2, 1]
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
    role: hero
    description: Every miss is a meal that she will not eat.
  - name: Archivist
    at: [1, 2]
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
    - {name: mind spike, use: daily, uses: 1, range: 12, save: clever, damage: heavy, condition: stunned}
    role: hero
    description: Has read the manual for the humming tube, or half of it.
  - name: Haggler
    at: [3, 2]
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
      uses: 1
      radius: 6
      condition: {name: heartened, turns: 2, rolls: 1}
    - name: trip
      roll: {attribute: deft, against: deft}
      condition: {name: sprawling, turns: 1, defence: -3, speed: -3}
    role: hero
    description: Opens with a smile, and closes with a grenade.
- name: Foes
  members:
  - name: Foe 1
    at: [18, 2]
    attributes: {deft: 3}
    health: 13
    bullets: 4
    armour: {reduction: 1, durability: 3, name: quilted coat}
    weapons:
    - {name: revolver, damage: light, range: 12, durability: 4}
    - {name: nail bat, damage: light, durability: 2}
    role: soldier
    description: Digs his bullets out of you afterwards.
  - name: Foe 2
    at: [19, 2]
    attributes: {deft: 3}
    health: 15
    defence: 15
    weapons:
    - {name: fangs, damage: medium, attribute: deft}
    abilities:
    - name: venom
      when: hits
      save: {attribute: might, difficulty: 11}
      condition: {name: poisoned, damage: light}
    - name: light feet
      use: passive
      condition: {name: light-footed, speed: 2}
    role: soldier
    description: Hangs from street lights, and glows invitingly.
  - name: Foe 3
    at: [18, 3]
    attributes: {deft: 3}
    health: 15
    defence: 15
    weapons:
    - {name: fangs, damage: medium, attribute: deft}
    abilities:
    - name: venom
      when: hits
      save: {attribute: might, difficulty: 11}
      condition: {name: poisoned, damage: light}
    - name: light feet
      use: passive
      condition: {name: light-footed, speed: 2}
    role: soldier
    description: Hangs from street lights, and glows invitingly.
  - name: Foe 4
    at: [19, 3]
    attributes: {deft: 3}
    health: 13
    bullets: 4
    armour: {reduction: 1, durability: 3, name: quilted coat}
    weapons:
    - {name: revolver, damage: light, range: 12, durability: 4}
    - {name: nail bat, damage: light, durability: 2}
    role: soldier
    description: Digs his bullets out of you afterwards.
  - name: Foe 5
    at: [18, 1]
    attributes: {deft: 3}
    health: 15
    defence: 15
    weapons:
    - {name: fangs, damage: medium, attribute: deft}
    abilities:
    - name: venom
      when: hits
      save: {attribute: might, difficulty: 11}
      condition: {name: poisoned, damage: light}
    - name: light feet
      use: passive
      condition: {name: light-footed, speed: 2}
    role: soldier
    description: Hangs from street lights, and glows invitingly.
  - name: Foe 6
    at: [19, 1]
    attributes: {deft: 3}
    health: 13
    bullets: 4
    armour: {reduction: 1, durability: 3, name: quilted coat}
    weapons:
    - {name: revolver, damage: light, range: 12, durability: 4}
    - {name: nail bat, damage: light, durability: 2}
    role: soldier
    description: Digs his bullets out of you afterwards.
  - name: Foe 7
    at: [17, 2]
    attributes: {deft: 3}
    health: 15
    defence: 15
    weapons:
    - {name: fangs, damage: medium, attribute: deft}
    abilities:
    - name: venom
      when: hits
      save: {attribute: might, difficulty: 11}
      condition: {name: poisoned, damage: light}
    - name: light feet
      use: passive
      condition: {name: light-footed, speed: 2}
    role: soldier
    description: Hangs from street lights, and glows invitingly.
  - name: Foe 8
    at: [20, 2]
    attributes: {deft: 3}
    health: 15
    defence: 15
    weapons:
    - {name: fangs, damage: medium, attribute: deft}
    abilities:
    - name: venom
      when: hits
      save: {attribute: might, difficulty: 11}
      condition: {name: poisoned, damage: light}
    - name: light feet
      use: passive
      condition: {name: light-footed, speed: 2}
    role: soldier
    description: Hangs from street lights, and glows invitingly.
map:
  drawing: |
    ######################
    #AAA###########..BBBB#
    #AAA.............BBBB#
    #AAA####.######..BBBB#
    ##.#####.######..BBBB#
    ##.####...######..####
    ##.####...######..####
    ##................####
    ########..############
    ######################
