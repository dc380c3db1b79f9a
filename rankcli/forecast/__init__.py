"""From ratings to chances: walking forward, calibrating and scoring."""
