"""A league's table, and how the rest of its season may go."""
