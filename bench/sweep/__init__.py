"""Every public function and command on generated input of several sizes."""
