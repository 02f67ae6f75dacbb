"""The referee: it checks a replay against the written rules, and shares no code with the engine.

It takes the decisions and the dice from the events, works out what must follow, and expects exactly those events next.
"""
