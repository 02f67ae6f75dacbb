# Our blend, wasteland: a boss that is a vehicle, and a win that is paid for in bullets and broken gear.
name: The gritter comes at dawn
rules: wasteland
distance: {min: 10, max: 20}
ground:
  - {name: salt drift, kind: difficult, min: [4, -4], max: [7, 7]}
sides:
  - from: party
    name: Convoy
  - name: Road Gang
    members:
      - {from: Gritter, armour: {durability: 4}} # Keys override the entry's: its plough is half gone.
      - {from: Scrounger, count: 4}
