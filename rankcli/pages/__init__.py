"""A site's pages, made from the commands' reports and in a reader's words."""
