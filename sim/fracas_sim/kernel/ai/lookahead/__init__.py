"""The `lookahead` style: it lists candidate actions, and searches them by rollouts."""
