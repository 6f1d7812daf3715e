"""The shipped classifier, which reads a sentence and says which relations it states between its events."""
