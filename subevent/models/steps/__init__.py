"""What an event consists of: concepts, the steps of each, and their order."""
