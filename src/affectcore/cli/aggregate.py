"""`affectcore aggregate`."""

COMMANDS = ()
