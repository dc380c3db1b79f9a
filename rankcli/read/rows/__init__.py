"""What each row says of its game, once the roles are known."""
