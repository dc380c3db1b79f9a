"""The built-in methods, one file each. None prints, opens a file or imports another."""
