"""`affectcore stimuli`."""

COMMANDS = ()
