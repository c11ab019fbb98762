"""What the tests of every host share: a mock model, a temporary home, and drivers for the hosts."""
