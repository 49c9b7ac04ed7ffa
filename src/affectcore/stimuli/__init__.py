"""From norms to an experiment: look words up, choose matched stimuli and split them into lists."""
