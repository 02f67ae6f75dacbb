# For a game's own CI. It exits 0 only if every expectation clearly holds.
name: The ambush stays fair
scenario: ../ambush.yaml
check:
  - name: as written
    win: 85% to 95%
    rounds: at most 10
  - name: one more scrapper is not hopeless
    add: {Scrapper.count: 1}
    win: at least 40%
