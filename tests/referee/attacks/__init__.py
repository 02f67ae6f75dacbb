"""Attacks with weapons."""
