# Flare Fall: waves, prisms, heavy cover and a summoner. The party must last until dawn, or clear the platform.
name: Holding the tram stop
rules: flare_fall
distance: 14
ground:
  - {name: ticket booth, kind: cover, grade: 2, min: [-1, 1], max: [0, 2]} # It soaks 6 ranged damage in each turn.
sides:
  - from: party
    name: Travellers
    objectives:
      - {name: dawn, rounds: 7}
  - name: Night Folk
    members:
      - Lamp Keeper # She summons Cinder Moths, which are added to her side for her.
      - {from: Sunstruck, count: 3}
      - {from: Shade Thief, count: 3, arrives: 3}
      - {from: Slag Bear, count: 2, arrives: 5}
