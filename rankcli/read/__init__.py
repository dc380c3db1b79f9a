"""From bytes to `Games`: containers give a `Sheet`, `layout` finds the roles, and `games` reads the rows."""
