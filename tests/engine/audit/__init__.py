"""A referee that follows a replay by the written rules, and shares no code with the engine.

It takes the decisions and the dice from the events, works out what must come of them, and expects exactly that next.
"""
