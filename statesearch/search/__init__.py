"""`solve`: the driver, the choice of algorithm and engine, and the limits on time and memory."""
