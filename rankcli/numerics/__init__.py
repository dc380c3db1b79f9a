"""What scipy lacks: which of its solvers suits a schedule, checks on their answers, and a Kalman filter."""
