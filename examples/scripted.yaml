# Raiders who fight by a script, and run when it goes badly. With --by-skill, see how much the crew gains by playing well.
name: Toll at the underpass
distance: 14
ground:
  - {name: wrecked bus, kind: cover, min: [15, -1], max: [17, 3]}
sides:
  - name: Crew
    members:
      - name: Rex
        health: 4
        bullets: 6
        weapons:
          - {name: rifle, damage: 1d10, range: far}
          - {name: knife, damage: 1d4+1, ap: 3}
      - name: Juno
        health: 4
        armour: {reduction: 1, durability: 4}
        weapons:
          - {name: axe, damage: 1d10}
  - name: Raiders
    tactics:
      script:
        - {when: allies = 0 and self.health < 50%, do: surrender}
        - {when: self.health < 50% and enemies > 1, do: flee}
        - {when: target.health < 50%, do: use patch up on ally}
        - {when: self.bullets > 0, do: take cover}
        - {when: target.distance <= 12, do: attack weakest with pistol}
        - {do: tactical}
    members:
      - name: Gunner
        bullets: 4
        weapons:
          - {name: pistol, damage: 1d8, range: far}
        abilities:
          - {name: patch up, use: encounter, heal: 1, range: 6}
      - name: Bruiser
        count: 3
        bullets: 0
        weapons:
          - {name: pipe, damage: 1d6}
