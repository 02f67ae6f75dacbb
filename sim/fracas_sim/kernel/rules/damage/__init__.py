"""Damage, healing and dying, under each setting of the `harm` switch."""
