# PunkApocalyptic: luck, grit and a petrol bomb. The crowd wins if anyone is still standing after the encore.
name: Last gig at the landfill
rules: punkapocalyptic
distance: 10
ground:
  - {name: bin bags, kind: difficult, min: [4, -3], max: [5, 6]}
  - {name: backstage, kind: cover, min: [11, 0], max: [13, 1], object: Speaker Stack}
sides:
  - from: party
    name: Gatecrashers
    missions: 2 # So 1d6 + 2 luck tokens, drawn for each fight.
  - name: Crowd
    objectives:
      - {name: the encore, rounds: 10}
    members:
      - {from: Roof Granny, name: The Promoter, at: [12, 0]}
      - {from: Mosher, count: 3}
      - {from: Heckler, count: 2}
      - {from: Speaker Stack, at: [10, 0]}
