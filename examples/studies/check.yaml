# For a game's own CI. It exits 0 only if every expectation clearly holds.
name: The ambush stays fair
scenario: ../ambush.yaml
check:
  - name: as written
    win: 80% to 95%
    rounds: at most 12
  - name: one more scrapper is not hopeless
    add: {Scrapper.count: 1}
    win: at least 40%
