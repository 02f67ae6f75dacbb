# Flare Fall: a task under fire. The yard is too well guarded to clear, so the party races to open the sluice.
name: Night raid on the pump house
rules: flare_fall
sunlight: false # Try true: the sun stops the sentry's and the drones' gear, and the party's coil rifle and baton.
distance: 16
ground:
  - {name: broken glass, kind: difficult, min: [6, -2], max: [9, 2]}
  - {name: dead bus, kind: cover, min: [2, 3], max: [4, 5]}
sides:
  - from: party
    name: Raiders
    objectives:
      # Each success adds 1d6. A failed roll may be pushed, with enough Luck.
      - {name: the sluice wheel, at: [5, 6], effort: 13, test: vigor}
  - name: Waterworks
    members:
      - Vault Sentry
      - {from: Cistern Guard, count: 4}
      - {from: Meter Drone, count: 4}
