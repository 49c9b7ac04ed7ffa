"""`affectcore lookup`."""

COMMANDS = ()
