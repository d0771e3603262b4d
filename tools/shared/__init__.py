"""What more than one edition, script or test needs."""
