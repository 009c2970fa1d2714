"""What two tasks have in common. Tasks never import each other."""
