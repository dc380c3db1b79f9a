"""From bytes to a `Sheet` of text cells, a file per container."""
