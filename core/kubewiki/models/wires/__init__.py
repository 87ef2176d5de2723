"""The three wire formats. Only `connection` does I/O or imports an SDK."""
