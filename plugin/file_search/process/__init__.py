"""What the process itself needs: workers that can be killed, deadlines, forks, cores and late imports."""
