# Our blend, wasteland: a boss that is a vehicle, and a win that costs bullets and broken gear.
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
      - {from: Gritter, armour: {durability: 4}} # Keys override the bestiary entry's: its armour starts worn.
      - {from: Scrounger, count: 3}
