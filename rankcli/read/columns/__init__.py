"""Which column plays which role: from `--column`, then headers, then values."""
