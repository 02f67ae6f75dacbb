# With nothing more said, it weighs each of the party's stats, and each item that has a recipe.
name: What should the party buy next?
scenario: ../pump-house.yaml
weights: all
