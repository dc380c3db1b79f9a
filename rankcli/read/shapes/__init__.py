"""Tables that are not one game to a row, a file per shape."""
