"""What the model packages share. They import this package, and never each other."""
