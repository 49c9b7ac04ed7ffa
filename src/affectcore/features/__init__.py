"""From words to the rows that estimators see: vectors, spelling, glosses, evidence and priors."""
