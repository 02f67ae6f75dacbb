# Flare Fall: prisms, stims and a task. The yard is too well held to clear, but opening the sluice wins too.
name: Night raid on the pump house
rules: flare_fall
sunlight: false # Try true: the sun stops the sentries' and drones' gear, and the party's coil rifle and baton.
distance: 16
ground:
  - {name: broken glass, kind: difficult, min: [6, -2], max: [9, 2]}
  - {name: dead bus, kind: cover, min: [2, 3], max: [4, 5]}
sides:
  - from: party
    name: Raiders
    objectives:
      # Each success adds 1d6. A failed roll may be pushed, with enough Luck.
      - {name: the sluice wheel, at: [5, 6], effort: 24, test: vigor}
  - name: Waterworks
    members:
      - {from: Vault Sentry, count: 2}
      - {from: Cistern Guard, count: 2}
      - {from: Meter Drone, count: 4}
