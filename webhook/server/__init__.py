"""One `fluxward serve` process: the replica, its certificates, metrics and logs."""
