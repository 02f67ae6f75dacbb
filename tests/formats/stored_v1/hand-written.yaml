# Three sides, a distance drawn for each fight, a house rule, and YAML anchors to reuse gear.
name: Three claims on one well
rules: wasteland
house_rules: {bonus_ap_cap: 3}
distance: {min: 6, max: 18}

x-gear:
  - &carbine {name: carbine, damage: 1d10, ap: 4, range: far, durability: 3}
  - &hatchet {name: hatchet, damage: 1d6+1, ap: 3, durability: 2}

sides:
  - name: Settlers
    members:
      - &settler
        name: Warden
        health: 4
        threshold: 7
        bullets: 8
        armour: {reduction: 1, durability: 5}
        weapons: [*carbine, *hatchet]
      - <<: *settler
        name: Tracker
        attributes: {speed: 2}
        weapons:
          - {name: crossbow, damage: 2d6, ap: 5, range: very far, shots: 6, advantage: 1}
          - *hatchet
  - name: Jackals
    tactics: {style: simple, target: weakest}
    members:
      - name: Jackal
        count: 4
        health: 2
        size: 1/2
        attributes: {speed: 4}
        weapons:
          - {name: teeth, damage: 1d6}
  - name: Tollmen
    tactics: {style: simple, sacrifice_armour: always}
    members:
      - name: Tollman
        count: 2
        threshold: 6
        bullets: 4
        armour: {reduction: 1, durability: 4}
        weapons: [*carbine, *hatchet]
