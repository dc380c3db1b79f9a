"""Questions about games, each answered with a `Report`."""
