# PunkApocalyptic: traits and reactions, written out. `fracas replay` shows each as it is set off.
name: The thing in the multi-storey
rules: punkapocalyptic # Anyone who steps out of an enemy's reach draws a free attack.
distance: 10
sides:
  - name: Scavengers
    missions: 1
    members:
      - name: Fencer
        health: 18
        attributes: {hands: 13, feet: 12}
        armour: {name: cricket pads, defence: 2}
        weapons:
          - name: car aerial
            damage: 1d6+2
            attribute: hands
            effects: [{name: in the eye, test: roll >= 20, condition: {name: blinking, advantage: -1, turns: 1}}]
        abilities:
          - {name: riposte, when: rolls, who: enemy, test: margin < 0, reaction: true, attack: melee}
      - name: Lamplighter
        health: 14
        attributes: {hands: 13, eyes: 12}
        weapons:
          - {name: flare gun, damage: 1d6+1 fire, range: 20, clip: 2}
      - Big Doris
  - name: Level Three
    members:
      - name: Attendant
        health: 90
        size: 2
        attributes: {muscles: 15, meat: 16, feet: 12}
        vulnerable: [fire]
        weapons:
          - {name: barrier arms, damage: 2d6+1, attacks: 2}
        abilities:
          - reputation # From the bestiary: whoever starts a turn within 5 m rolls Guts, or is frightened.
          - {name: tannoy, when: half_health, uses: 1, summon: {count: 2}}
      - name: Clamper
        count: 2
        summoned_by: tannoy
        weapons:
          - {name: wheel clamp, damage: 1d6+1}
        morale: {when: health < 50% or allies = 0, check: guts}
