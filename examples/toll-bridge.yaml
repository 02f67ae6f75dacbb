# Dallaire's Core Rules: an embankment to climb, cover that can be destroyed, a grenade, and random mutations.
name: Chaos storm at the toll bridge
rules: dallaire
distance: 14
chaos: mutations # The bestiary's table. The warden is a robot, so it draws no mutation.
ground:
  - {name: mud, kind: difficult, min: [5, -12], max: [8, 1]}
  - {name: embankment, kind: climb, min: [9, -12], max: [10, 1], difficulty: easy}
  - {name: gun nest, kind: cover, min: [14, 0], max: [15, 2], object: Sandbags} # Cover for as long as they stand.
sides:
  - from: party
    name: Travellers
  - name: Toll Keepers
    members:
      - {from: Lead Collector, count: 3}
      - Parking Warden
      - {from: Ditch Archer, count: 2}
      - {from: Caravan Knight, name: Sir Tariff, bullets: 2}
      - {from: Sandbags, at: [13, 1]}
