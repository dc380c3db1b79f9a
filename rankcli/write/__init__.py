"""From a `Report` to text, pages, pictures and files. Only this uses rich, tabulate or matplotlib."""
