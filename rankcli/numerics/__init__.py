"""Linear algebra on schedules. Importing scipy takes longer than most rankings, so it is a last resort."""
