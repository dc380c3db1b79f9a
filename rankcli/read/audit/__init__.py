"""The record of every row and guess, and what looks wrong in the games."""
