# Each variant plays the same seeds, and is compared with the first.
name: What is armour sacrifice worth to the crew?
scenario: ../ambush.yaml
compare:
  variants:
    - name: never sacrifice
      set: {Crew.tactics.sacrifice_armour: never}
    - name: only to survive
      set: {Crew.tactics.sacrifice_armour: to_survive}
    - name: to save health
      set: {Crew.tactics.sacrifice_armour: to_save_health}
  repeat_over: [tactics, distance]
