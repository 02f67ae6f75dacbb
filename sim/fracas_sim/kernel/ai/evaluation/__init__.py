"""The AI's estimates of what attacks, effects and positions are worth. Nothing here chooses or searches."""
