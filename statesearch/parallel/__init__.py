"""Does one job to many items on workers, and gives the outcomes in order."""
