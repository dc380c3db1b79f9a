"""From bytes to `Games`: `tables` give a `Sheet`, `interpret` finds the roles, `games` reads the rows."""
