name: How many scrappers give the crew 70%?
scenario: ../ambush.yaml
tune:
  vary: {Scrapper.count: 1..12}
  target: 70%
