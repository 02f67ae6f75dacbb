# By default it weighs each of the party's stats, and each item that has a recipe.
name: What are the convoy's stats and gear worth?
scenario: ../salt-road.yaml
weights: all
