"""Weapons, armour and shields: their use, sacrifice and wear."""
