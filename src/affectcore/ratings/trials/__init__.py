"""From what survey tools write to single answers: who gave which word what."""
