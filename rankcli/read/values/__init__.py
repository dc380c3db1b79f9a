"""What one cell can say: numbers, results, remarks, dates and names."""
