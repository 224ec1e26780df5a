"""One search on several cores, which share nothing but the moves that they hand to one another."""
