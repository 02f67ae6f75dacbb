"""Look-ups that play no fights: rulesets, bestiaries and the value of gear."""
