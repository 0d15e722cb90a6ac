"""What runs a table: its runner, threads, worker processes and the base of its HTTP apps."""
