"""Choosing the games to rate and the teams to list."""
