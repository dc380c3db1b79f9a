"""Running a method on games, and making a ranking of its ratings."""
