name: How many scrappers give the crew about 60%?
scenario: ../ambush.yaml
tune:
  vary: {Scrapper.count: 1..12}
  target: 60%
  tolerance: 5%
